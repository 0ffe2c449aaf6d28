package shopifycsv

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bojanz/currency"
	cldr "golang.org/x/text/currency"
	"golang.org/x/text/width"

	"oncecart/models"
)

// numberReader reads the numbers of one file.
//
// Taken alone, 1,234 and 1.234 are ambiguous. Each is read in the one way that
// fits its column, and that guess stands only if the file's other numbers use
// their marks in the same way.
type numberReader struct {
	currency           models.Currency
	currencySigns      []string
	sawPoint, sawComma bool // as decimal marks
	guesses            []guess
}

type guess struct {
	row         int
	column      Column
	digits      string
	decimalMark byte // the one that the guess takes the file to use
}

func newNumberReader(c models.Currency) *numberReader {
	signs := []string{c.Code}
	if unit, err := cldr.ParseISO(c.Code); err == nil {
		signs = append(signs, fmt.Sprint(cldr.NarrowSymbol(unit)))
	}
	// Between them these locales have the usual longer signs, such as US$, $CA and 元.
	for _, locale := range []string{"en", "en-001", "fr", "nl", "ja"} {
		sign, _ := currency.GetSymbol(c.Code, currency.NewLocale(locale))
		signs = append(signs, width.Fold.String(sign))
	}
	return &numberReader{currency: c, currencySigns: signs}
}

func isPrice(column Column) bool { return column == ColumnPrice || column == ColumnCompareAtPrice }

// read returns a price in minor units, or a count. Its errors read on from the cell's value.
func (r *numberReader) read(row int, column Column, cell string) (int64, error) {
	n, err := parseNumeral(cell)
	if err != nil {
		return 0, err
	}
	if err := r.checkUnit(column, n.unit); err != nil {
		return 0, err
	}
	if n.negative && column != ColumnQuantity {
		return 0, errors.New("is negative; write 0 or more")
	}
	r.sawPoint = r.sawPoint || n.decimalMark == '.'
	r.sawComma = r.sawComma || n.decimalMark == ','
	if n.ambiguousMark != 0 {
		g := guess{row, column, n.whole + string(n.ambiguousMark) + n.fraction, n.ambiguousMark}
		if r.decimals(column) < 3 {
			n.whole, n.fraction, g.decimalMark = n.whole+n.fraction, "", otherMark(n.ambiguousMark)
		}
		r.guesses = append(r.guesses, g)
	}
	return r.scale(column, n)
}

func (r *numberReader) decimals(column Column) int {
	if isPrice(column) {
		return r.currency.Digits
	}
	return 0
}

func (r *numberReader) checkUnit(column Column, unit string) error {
	switch {
	case unit == "":
		return nil
	case isPrice(column):
		for sign := range strings.FieldsSeq(unit) { // "$5 USD" has two
			if !slices.ContainsFunc(r.currencySigns, func(own string) bool {
				return strings.EqualFold(own, sign) || strings.EqualFold(own+".", sign)
			}) {
				return fmt.Errorf("is not a price in the shop's currency; write only the amount in %s", r.currency.Code)
			}
		}
		return nil
	case column == ColumnWeight:
		if !slices.Contains([]string{"g", "gram", "grams"}, strings.ToLower(unit)) {
			return errors.New("is not a weight in grams; write the number of grams alone")
		}
		return nil
	}
	return errNotNumber
}

func (r *numberReader) scale(column Column, n numeral) (int64, error) {
	decimals, limit := r.decimals(column), int64(maxCount)
	if isPrice(column) {
		limit = int64(models.MaxMoney)
	}
	fraction := n.fraction + strings.Repeat("0", decimals)
	value, err := strconv.ParseInt("0"+n.whole+fraction[:decimals], 10, 64)
	switch excess := strings.TrimRight(fraction[decimals:], "0"); {
	case excess == "":
	case isPrice(column):
		return 0, fmt.Errorf("has more than the %d decimals of %s; round it", decimals, r.currency.Code)
	case column != ColumnWeight:
		return 0, errors.New("is not a whole number; round it")
	case excess[0] >= '5' && value <= limit:
		value++ // weights converted from pounds have fractions of a gram
	}
	if err != nil || value > limit {
		return 0, fmt.Errorf("is too large; the limit is %s", models.FormatDecimal(limit, decimals))
	}
	if n.negative {
		return -value, nil
	}
	return value, nil
}

// unconfirmedGuesses is for the end of the file, when all the evidence is in.
func (r *numberReader) unconfirmedGuesses() []guess {
	return slices.DeleteFunc(r.guesses, func(g guess) bool {
		if g.decimalMark == ',' {
			return r.sawComma && !r.sawPoint
		}
		// The decimal point is Shopify's own, so it needs no evidence, except
		// that a price of 19,900 could well be 19.90 with a spare zero.
		decimals := r.decimals(g.column)
		return !r.sawComma && (r.sawPoint || decimals == 0 || decimals >= 3)
	})
}

func (r *numberReader) explain(g guess) string {
	thousands := strings.NewReplacer(",", "", ".", "").Replace(g.digits)
	decimal := strings.TrimSuffix(strings.TrimRight(strings.ReplaceAll(g.digits, ",", "."), "0"), ".")
	otherwise := fmt.Sprintf("round it to %d decimals", r.decimals(g.column))
	if r.decimals(g.column) >= 3 {
		otherwise = "use decimal points throughout the file"
	}
	return fmt.Sprintf("%q could mean %s or %s; write %[2]s for the first, or %[4]s for the second", g.digits, thousands, decimal, otherwise)
}
