// Package richtext makes descriptions safe to put in a page, and converts them to and from plain text.
package richtext

import (
	"regexp"
	"strings"

	"github.com/microcosm-cc/bluemonday"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// policy keeps formatting, lists, tables, links and images. The links are the shop's own, so search engines may follow them.
var policy = bluemonday.UGCPolicy().RequireNoFollowOnLinks(false)

// Sanitize removes whatever could run a script, or restyle the page around it.
func Sanitize(markup string) string { return strings.TrimSpace(policy.Sanitize(markup)) }

var blankLines = regexp.MustCompile(`\n\s*\n`)

// FromText is HTML that shows the text as it is.
func FromText(text string) string {
	if text == "" {
		return ""
	}
	paragraphs := blankLines.ReplaceAllString(html.EscapeString(text), "</p><p>")
	return "<p>" + strings.ReplaceAll(paragraphs, "\n", "<br>") + "</p>"
}

// separators is what stands between an element's text and its neighbours'. The longest of several wins.
var separators = func() map[atom.Atom]string {
	separators := map[atom.Atom]string{atom.Td: " ", atom.Th: " "}
	for _, line := range []atom.Atom{atom.Br, atom.Li, atom.Tr, atom.Div, atom.Dt, atom.Dd, atom.Caption, atom.Figcaption, atom.Summary} {
		separators[line] = "\n"
	}
	for _, block := range []atom.Atom{atom.P, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Ul, atom.Ol, atom.Dl,
		atom.Table, atom.Blockquote, atom.Pre, atom.Hr, atom.Section, atom.Article, atom.Aside, atom.Figure, atom.Details} {
		separators[block] = "\n\n"
	}
	return separators
}()

// ToText is what sanitised HTML reads as, with a blank line between paragraphs.
func ToText(markup string) string {
	var text strings.Builder
	gap := ""
	widen := func(separator string) {
		if len(separator) > len(gap) || gap == " " && separator != "" {
			gap = separator
		}
	}
	for tokens := html.NewTokenizer(strings.NewReader(markup)); ; {
		switch tokens.Next() {
		case html.ErrorToken:
			return text.String()
		case html.TextToken:
			for _, r := range string(tokens.Text()) {
				if strings.ContainsRune(" \t\n\f\r", r) {
					widen(" ")
					continue
				}
				if text.Len() > 0 {
					text.WriteString(gap)
				}
				text.WriteRune(r)
				gap = ""
			}
		default:
			name, _ := tokens.TagName()
			widen(separators[atom.Lookup(name)])
		}
	}
}
