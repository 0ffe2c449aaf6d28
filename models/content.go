package models

import (
	"net/url"
	"regexp"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Limits on text, in characters.
const (
	MaxDescription = 100_000
	MaxLongText    = 2048 // URLs, alt text and SEO descriptions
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

// IsHandle reports whether a text can be the name in a URL.
func IsHandle(text string) bool { return handleSyntax.MatchString(text) }

func (e ContentEdit) check(c Checker) {
	if e.Handle != nil {
		if !IsHandle(*e.Handle) {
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
	c.Text("seoDescription", e.SEODescription, MaxLongText)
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
func Tidy(text string) string { return lineEnds.Replace(Trim(text)) }

// Trim drops blank ends, with the invisible marks that come along with pasted text.
func Trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' })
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
		c.Text("altText", i.AltText, MaxLongText)
	}
}

func (c Checker) imageURL(field string, text *string) {
	if text != nil && !IsWebAddress(Tidy(*text)) {
		c.Fail(field, "must begin with https:// or http://")
	}
	c.Text(field, text, MaxLongText)
}

// IsWebAddress reports whether a text is an http or https URL.
func IsWebAddress(text string) bool {
	parsed, err := url.Parse(text)
	return err == nil && parsed.Hostname() != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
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
