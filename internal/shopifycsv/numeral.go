package shopifycsv

import (
	"errors"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// numeral is a number as someone wrote it, taken apart.
type numeral struct {
	negative        bool
	unit            string // what stands before or after the digits, such as "$" or "g"
	whole, fraction string // digits only
	decimalMark     byte   // '.' or ',' if the numeral shows which its writer uses, else 0
	ambiguousMark   byte   // the mark of 1,234 or 1.234, which may be of either kind, else 0
}

var (
	errNotNumber = errors.New("is not a number; write only digits, with a point before any decimals")
	errRounded   = errors.New("is in scientific notation, so a spreadsheet may have dropped digits; format the column as text and enter it again")

	scientificNotation = regexp.MustCompile(`^\d([.,]\d+)?E\+\d+$`)
	// Groups of three, or India's 12,34,567.
	groupedDigits = regexp.MustCompile(`^[1-9](\d{0,2}(_\d{3})+|\d?(_\d\d)+_\d{3})$`)
	markVariants  = strings.NewReplacer("\u2212", "-", "\u2019", "'", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "\u200e", "", "\u200f", "")
)

func parseNumeral(cell string) (numeral, error) {
	if allDigits(cell) && cell != "" {
		return numeral{whole: cell}, nil
	}
	if scientificNotation.MatchString(cell) {
		return numeral{}, errRounded
	}
	text := markVariants.Replace(width.Fold.String(strings.TrimPrefix(cell, "'")))
	start, end := strings.IndexFunc(text, isDigit), strings.LastIndexFunc(text, isDigit)+1
	if start < 0 {
		return numeral{}, errNotNumber
	}
	if start > 0 && (text[start-1] == '.' || text[start-1] == ',') {
		start--
		// The point of "$.50" is a decimal mark, but that of "kr.50" may end an abbreviation.
		if previous, _ := utf8.DecodeLastRuneInString(text[:start]); unicode.IsLetter(previous) {
			return numeral{}, errNotNumber
		}
	}
	n, err := parseDigits(text[start:end])
	if err != nil {
		return numeral{}, err
	}
	before, after := strings.TrimSpace(text[:start]), strings.TrimSpace(text[end:])
	before, n.negative = cutMinus(before)
	n.unit = strings.TrimSpace(strings.TrimPrefix(before, "+") + " " + after)
	return n, nil
}

// cutMinus finds the minus of both -$5 and $-5.
func cutMinus(prefix string) (string, bool) {
	if rest, found := strings.CutPrefix(prefix, "-"); found {
		return rest, true
	}
	return strings.CutSuffix(prefix, "-")
}

// parseDigits tells a decimal mark from thousands separators. The text ends in a digit.
func parseDigits(text string) (numeral, error) {
	n := numeral{whole: text}
	if at := strings.LastIndexAny(text, ".,"); at >= 0 && strings.IndexByte(text, text[at]) == at {
		n.whole, n.fraction, n.decimalMark = text[:at], text[at+1:], text[at]
		if len(n.fraction) == 3 && at >= 1 && at <= 3 && text[0] != '0' && allDigits(n.whole) {
			n.decimalMark, n.ambiguousMark = 0, text[at]
		}
	}
	if at := strings.IndexAny(n.whole, "., '"); at >= 0 {
		separator := n.whole[at : at+1]
		if strings.Contains(n.whole, "_") || !groupedDigits.MatchString(strings.ReplaceAll(n.whole, separator, "_")) {
			return numeral{}, errNotNumber
		}
		n.whole = strings.ReplaceAll(n.whole, separator, "")
		if n.decimalMark == 0 {
			n.decimalMark = otherMark(separator[0])
		}
	}
	if !allDigits(n.whole) || !allDigits(n.fraction) {
		return numeral{}, errNotNumber
	}
	return n, nil
}

func otherMark(mark byte) byte {
	switch mark {
	case '.':
		return ','
	case ',':
		return '.'
	}
	return 0
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func allDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !isDigit(r) })
}
