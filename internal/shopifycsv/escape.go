package shopifycsv

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// EscapeFormula puts an apostrophe before text that a spreadsheet would run as
// a formula, and [Read] takes it off again. Use it on every text cell of a
// CSV, but not on numbers: it would turn -5 into text.
func EscapeFormula(text string) string {
	if looksLikeFormula(text) {
		return "'" + text
	}
	return text
}

func unescapeFormula(cell string) string {
	if looksLikeFormula(cell) {
		return strings.TrimPrefix(cell, "'")
	}
	return cell
}

// looksLikeFormula looks past apostrophes, so that text which already begins
// with one gains another and survives unescaping.
func looksLikeFormula(text string) bool {
	text = strings.TrimLeftFunc(text, func(r rune) bool { return r == '\'' || unicode.IsSpace(r) })
	first, _ := utf8.DecodeRuneInString(text)
	return strings.ContainsRune("=+-@＝＋－＠", first) || isErrorValue(text)
}

// isErrorValue reports whether a cell is what a spreadsheet saves for a formula that failed.
func isErrorValue(cell string) bool {
	switch cell {
	case "#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!":
		return true
	}
	return false
}

var (
	numericCode = regexp.MustCompile(`^'*\d[\d.,E+]*$`)
	formulaCode = regexp.MustCompile(`^="([^"]*)"$`) // another common way to keep leading zeros
)

// EscapeCode is EscapeFormula that also marks a numeric code as text, or a spreadsheet
// would round it and drop its leading zeros.
func EscapeCode(code string) string {
	if numericCode.MatchString(code) {
		return "'" + code
	}
	return EscapeFormula(code)
}

func unescapeCode(cell string) string {
	if numericCode.MatchString(cell) {
		return strings.TrimPrefix(cell, "'")
	}
	if match := formulaCode.FindStringSubmatch(cell); match != nil {
		return match[1]
	}
	return unescapeFormula(cell)
}
