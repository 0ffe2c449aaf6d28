package models

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// Decimal is an exact number in decimal notation.
type Decimal string

var (
	decimalSyntax = regexp.MustCompile(`^(-?)0*(\d{1,30})(?:\.(\d{1,30}))?$`)
	errNotDecimal = errors.New(`a Decimal is written as a string of digits with an optional point, such as "19.99"`)
)

// ParseDecimal gives a number its shortest spelling, so that "10.0" and "10.00" are the same input.
func ParseDecimal(text string) (Decimal, error) {
	parts := decimalSyntax.FindStringSubmatch(text)
	if parts == nil {
		return "", errNotDecimal
	}
	digits := parts[2]
	if fraction := strings.TrimRight(parts[3], "0"); fraction != "" {
		digits += "." + fraction
	}
	if digits == "0" {
		return "0", nil
	}
	return Decimal(parts[1] + digits), nil
}

// FormatDecimal writes units of 10^-places with exactly that many decimals.
func FormatDecimal(units int64, places int) Decimal {
	digits, negative := strings.CutPrefix(strconv.FormatInt(units, 10), "-")
	if places > 0 {
		digits = strings.Repeat("0", max(0, places+1-len(digits))) + digits
		digits = digits[:len(digits)-places] + "." + digits[len(digits)-places:]
	}
	if negative {
		digits = "-" + digits
	}
	return Decimal(digits)
}

// Scaled is the number in units of 10^-places. It is not ok if that would round or overflow.
func (d Decimal) Scaled(places int) (units int64, ok bool) {
	whole, fraction, _ := strings.Cut(string(d), ".")
	if len(fraction) > places {
		return 0, false
	}
	units, err := strconv.ParseInt(whole+fraction+strings.Repeat("0", places-len(fraction)), 10, 64)
	return units, err == nil
}

// UnmarshalGQL takes a string, or a number that has not been through floating point.
func (d *Decimal) UnmarshalGQL(value any) (err error) {
	switch value := value.(type) {
	case string:
		*d, err = ParseDecimal(value)
	case json.Number:
		*d, err = ParseDecimal(value.String())
	case int64:
		*d = FormatDecimal(value, 0)
	default:
		err = errNotDecimal
	}
	return err
}

// MarshalGQL writes a JSON string.
func (d Decimal) MarshalGQL(w io.Writer) { _, _ = io.WriteString(w, `"`+string(d)+`"`) }
