package search

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

const (
	// maxTextLength is how far into one text, in characters, words are looked for.
	maxTextLength = 20_000
	// maxVectorBytes stays clear of the megabyte that a tsvector can hold.
	maxVectorBytes = 800_000
	// maxFacetLength, in characters, stays within the 2 kB that one term can have.
	maxFacetLength = 500
	// inTitle marks the terms of a title. No word begins with it.
	inTitle = "^"
)

// Document gathers the terms by which one thing is found.
type Document struct {
	// Words are the terms that can be misspelt. A query must be given them, to complete and correct its own.
	Words  []string
	seen   map[string]bool
	vector strings.Builder
}

// NewDocument starts with the title, whose words rank above the rest.
func NewDocument(title string) *Document {
	d := &Document{seen: make(map[string]bool, 64)}
	d.addWords(inTitle, title)
	return d
}

// AddText makes the texts' words searchable.
func (d *Document) AddText(texts ...string) {
	for _, text := range texts {
		d.addWords("", text)
	}
}

// AddFacet records values for Facet to match whole.
func (d *Document) AddFacet(name string, values ...string) {
	for _, value := range values {
		if value != "" {
			d.add(Facet(name, value))
		}
	}
}

// Vector is the document as a tsvector.
func (d *Document) Vector() string { return d.vector.String() }

func (d *Document) addWords(mark, text string) {
	for run, script := range runs(truncate(text, maxTextLength)) {
		for _, term := range split(run, script) {
			if d.seen[term] {
				continue
			}
			d.seen[term] = true
			d.add("'", mark, term, "'")
			if script == alphabetic {
				d.Words = append(d.Words, term)
			}
		}
	}
}

func (d *Document) add(lexeme ...string) {
	if d.vector.Len() < maxVectorBytes {
		for _, part := range lexeme {
			d.vector.WriteString(part)
		}
		d.vector.WriteByte(' ')
	}
}

var quoting = strings.NewReplacer(`'`, `''`, `\`, `\\`)

// Facet is a tsquery for the documents that were given this value, whatever its case, kind of space or way of encoding accents.
func Facet(name, value string) string {
	value = norm.NFC.String(strings.ToLower(strings.Join(strings.Fields(value), " ")))
	return "'#" + name + ":" + quoting.Replace(truncate(value, maxFacetLength)) + "'"
}
