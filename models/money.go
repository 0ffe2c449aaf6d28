package models

import (
	"fmt"

	"github.com/bojanz/currency"
)

// Money is an amount in minor units of the shop's currency.
type Money int64

// MaxMoney bounds every price and total. It is exact in a JavaScript number, and far enough below
// int64's limit that sums of an order's parts cannot overflow.
const MaxMoney Money = 1e15

// Times is the cost of some units. It is not ok past MaxMoney.
func (m Money) Times(quantity int32) (cost Money, ok bool) {
	if quantity > 0 && m > MaxMoney/Money(quantity) {
		return 0, false
	}
	return m * Money(quantity), true
}

// Currency is the shop's one currency.
type Currency struct {
	Code   string
	Digits int
}

// ParseCurrency looks up an ISO 4217 code.
func ParseCurrency(code string) (Currency, error) {
	digits, ok := currency.GetDigits(code)
	if !ok {
		return Currency{}, fmt.Errorf("%q is not an ISO 4217 currency code such as USD", code)
	}
	return Currency{Code: code, Digits: int(digits)}, nil
}

// Format writes an amount with the currency's number of decimals.
func (c Currency) Format(amount Money) Decimal { return FormatDecimal(int64(amount), c.Digits) }

// Money converts an amount that Checker.Money has passed.
func (c Currency) Money(amount Decimal) Money {
	units, _ := amount.Scaled(c.Digits)
	return Money(units)
}

// OptionalMoney is Money for an amount that may be left out.
func (c Currency) OptionalMoney(amount *Decimal) *Money {
	if amount == nil {
		return nil
	}
	return new(c.Money(*amount))
}
