package search

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// MaxCompletions is how many words a prefix is spelt out into. The index can skip through the matches of whole
	// words, but must gather all those of a prefix.
	MaxCompletions = 16
	// maxTerms bounds the work for one search. Words past it are ignored.
	maxTerms = 24
	// Shorter words are within a typo of too many others.
	minLengthForOneTypo, minLengthForTwo = 4, 8
)

// Query is what someone typed.
type Query []term

type term struct {
	text   string
	script script
	prefix bool
}

// Known is what the documents' Words hold for one of a query's.
type Known struct {
	// Completions begin with the word. One more than MaxCompletions is enough.
	Completions []string
	// Similar equal it once at most a letter is dropped from each. They are needed only if there are no completions.
	Similar []string
}

// Parse finds the terms. The query is empty if the text has no letters or digits.
func Parse(text string) (q Query) {
	for run, script := range runs(text) {
		parts := split(run, script)
		if len(parts) > 1 {
			parts = parts[:len(parts)-1] // the last pair covers the last character
		}
		for _, part := range parts {
			// One character begins too many words to be worth completing, unless it is a word in itself.
			single := utf8.RuneCountInString(part) == 1
			q = append(q, term{text: part, script: script, prefix: single == (script == unspaced)})
		}
	}
	if len(q) == 1 && q[0].script != unspaced { // or is all that has been typed so far
		q[0].prefix = true
	}
	return q[:min(len(q), maxTerms)]
}

// Words are those to look up for Compile.
func (q Query) Words() (words []string) {
	for _, term := range q {
		if term.script == alphabetic && term.prefix {
			words = append(words, term.text)
		}
	}
	return words
}

// Matches are tsqueries. Titles and Others share no document, and together they are All.
type Matches struct {
	// All have every term somewhere, and Titles have every term in their title.
	All, Titles, Others string
}

// Compile spells out each term of a query that is not empty.
func (q Query) Compile(known map[string]Known) Matches {
	var titled, untitled, anywhere []string
	for _, term := range q {
		spellings, suffix := term.spellings(known[term.text])
		title, rest := anyOf(inTitle, spellings, suffix), anyOf("", spellings, suffix)
		titled, untitled, anywhere = append(titled, title), append(untitled, rest), append(anywhere, "("+title+"|"+rest+")")
	}
	all, titles := strings.Join(anywhere, "&"), strings.Join(titled, "&")
	candidates := all
	if len(q) == 1 { // which lets the index pass over the titles
		candidates = untitled[0]
	}
	return Matches{All: all, Titles: titles, Others: candidates + "&!(" + titles + ")"}
}

func anyOf(mark string, spellings []string, suffix string) string {
	return "('" + mark + strings.Join(spellings, "'"+suffix+"|'"+mark) + "'" + suffix + ")"
}

func (t term) spellings(known Known) (spellings []string, suffix string) {
	switch {
	case !t.prefix:
		return []string{t.text}, ""
	case t.script != alphabetic || len(known.Completions) > MaxCompletions:
		return []string{t.text}, ":*"
	}
	spellings = slices.Concat([]string{t.text}, known.Completions)
	for _, plural := range []string{"s", "es"} {
		if singular, ok := strings.CutSuffix(t.text, plural); ok && len(singular) > 2 {
			spellings = append(spellings, singular)
		}
	}
	typed := []rune(t.text)
	for _, word := range known.Similar {
		if len(typed) >= minLengthForTwo || len(typed) >= minLengthForOneTypo && oneTypoApart(typed, []rune(word)) {
			spellings = append(spellings, word)
		}
	}
	slices.Sort(spellings)
	return slices.Compact(spellings), ""
}

// oneTypoApart allows a letter added, dropped or replaced, or two neighbours swapped.
func oneTypoApart(a, b []rune) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
