// Package search turns text into PostgreSQL's tsvector and tsquery. It finds the words itself, so that results do not
// depend on the database's locale or extensions, and scripts that are written without spaces work too.
package search

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Lengths, in characters, past which text is not told apart. They keep index entries small.
const (
	maxWordLength = 32
	maxKeyLength  = 200
)

// plainLetters spells the letters that Unicode does not take apart into a base and an accent.
var plainLetters = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ð", "d", "þ", "th", "ı", "i", "ς", "σ")

// fold drops the differences that people do not type: case, accents, width, apostrophes, and katakana from hiragana.
func fold(text string) string {
	return plainLetters.Replace(norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r >= '\u0300' && r <= '\u036f', r == '\'', r == '’', r == '\u00ad':
			return -1
		case r >= 'ァ' && r <= 'ヶ':
			return r - 'ァ' + 'ぁ'
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))))
}

// SortKey orders titles whatever their case and accents, when compared byte by byte.
func SortKey(title string) string { return truncate(fold(title), maxKeyLength) }

func truncate(text string, length int) string {
	for i := range text {
		if length--; length < 0 {
			return text[:i]
		}
	}
	return text
}

// script is a class of characters. A word ends where it changes, so "250g" is found by "250 g".
type script int

const (
	separator script = iota
	alphabetic
	numeric
	// unspaced text does not show where its words end, so it is indexed by pairs of characters.
	unspaced
)

func scriptOf(r rune) script {
	switch {
	case unicode.IsDigit(r):
		return numeric
	case !unicode.IsLetter(r) && !unicode.IsMark(r):
		return separator
	case r >= 0xe00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)):
		return unspaced
	case unicode.Is(unicode.Variation_Selector, r):
		return separator
	default:
		return alphabetic
	}
}

// runs yields the stretches of one script in folded text.
func runs(text string) iter.Seq2[string, script] {
	return func(yield func(string, script) bool) {
		text, start, current := fold(text)+" ", 0, separator
		for i, r := range text {
			if next := scriptOf(r); next != current {
				if current != separator && !yield(text[start:i], current) {
					return
				}
				start, current = i, next
			}
		}
	}
}

// split is a run's terms: the run itself, or if it is unspaced each character together with the next. The last
// character stands alone, so that any single one is a prefix of some term.
func split(run string, script script) []string {
	if script != unspaced {
		return []string{truncate(run, maxWordLength)}
	}
	pairs := make([]string, 0, utf8.RuneCountInString(run))
	for i := range run {
		pairs = append(pairs, truncate(run[i:], 2))
	}
	return pairs
}
