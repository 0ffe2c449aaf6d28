package models

import (
	"net/url"
	"regexp"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Limits on text, in characters. Like the catalogue's other limits they are those of the product CSV, so that
// whatever is stored can be exported and imported again.
const (
	MaxDescription = 100_000
	maxLongText    = 2048
)

// Content is what the pages of products and of collections have in common.
type Content struct {
	Handle          string
	Title           string
	Description     string
	DescriptionHTML string
	SEOTitle        string
	SEODescription  string
	Status          ProductStatus
	UpdatedAt       time.Time
}

// SEO is what the page tells search engines.
func (c *Content) SEO() *Seo {
	return &Seo{Title: OptionalText(&c.SEOTitle), Description: OptionalText(&c.SEODescription)}
}

// ContentEdit is the fields of Content that an input gives.
type ContentEdit struct {
	Handle, Title, Description, DescriptionHTML, SEOTitle, SEODescription *string
	Status                                                                *ProductStatus
}

var handleSyntax = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN_.-]*$`)

func (e ContentEdit) check(c Checker) {
	if e.Handle != nil {
		if !handleSyntax.MatchString(*e.Handle) {
			c.Fail("handle", "must be letters, digits and dashes, such as enamel-mug")
		}
		c.Text("handle", e.Handle, MaxName)
	}
	c.label("title", e.Title)
	c.Text("description", e.Description, MaxDescription)
	c.Text("descriptionHtml", e.DescriptionHTML, MaxDescription)
	if e.Description != nil && e.DescriptionHTML != nil {
		c.Fail("descriptionHtml", "must not be given together with description")
	}
	c.Text("seoTitle", e.SEOTitle, MaxName)
	c.Text("seoDescription", e.SEODescription, maxLongText)
}

// Apply sets all but the description, which needs a sanitiser.
func (e ContentEdit) Apply(c *Content) {
	c.Handle = NormalHandle(Or(e.Handle, c.Handle))
	c.Title = Tidy(Or(e.Title, c.Title))
	c.SEOTitle = Tidy(Or(e.SEOTitle, c.SEOTitle))
	c.SEODescription = Tidy(Or(e.SEODescription, c.SEODescription))
	c.Status = Or(e.Status, c.Status)
}

// NormalHandle is a handle as it is stored.
func NormalHandle(handle string) string { return norm.NFC.String(strings.ToLower(handle)) }

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Tidy makes the changes that a trip through a CSV file would: no blank ends, and one kind of line break.
func Tidy(text string) string {
	return lineEnds.Replace(strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }))
}

// OptionalText is the text tidied, or nil if nothing is left.
func OptionalText(text *string) *string {
	if tidied := Tidy(Or(text, "")); tidied != "" {
		return &tidied
	}
	return nil
}

// label is Name for a text that is stored tidied.
func (c Checker) label(field string, text *string) {
	if text != nil {
		c.Name(field, new(Tidy(*text)))
	}
}

// Image is a picture that is hosted elsewhere.
type Image struct {
	URL     string  `json:"url"`
	AltText *string `json:"altText,omitempty"`
}

// Tidied is the image as it is stored. It is nil for none.
func (i *Image) Tidied() *Image {
	if i == nil {
		return nil
	}
	return &Image{URL: Tidy(i.URL), AltText: OptionalText(i.AltText)}
}

func (i *Image) check(c Checker) {
	if i != nil {
		c.imageURL("url", &i.URL)
		c.Text("altText", i.AltText, maxLongText)
	}
}

func (c Checker) imageURL(field string, text *string) {
	if text == nil {
		return
	}
	if parsed, err := url.Parse(Tidy(*text)); err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		c.Fail(field, "must begin with https:// or http://")
	}
	c.Text(field, text, maxLongText)
}

// distinct keeps the first of the items that share a key. It is nil for no items.
func distinct[T any](items []T, key func(T) string) (kept []T) {
	seen := make(map[string]bool, len(items))
	for _, item := range items {
		if key := key(item); !seen[key] {
			kept, seen[key] = append(kept, item), true
		}
	}
	return kept
}
