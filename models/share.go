package models

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
)

// Share is a percentage, in millionths of the whole.
type Share int64

const wholeShare Share = 1_000_000

const percentPlaces = 4

// ShareOf converts a percentage that Checker.Percent has passed.
func ShareOf(percent Decimal) Share {
	units, _ := percent.Scaled(percentPlaces)
	return Share(units)
}

// Percent is the share as the API writes it.
func (s Share) Percent() Decimal {
	return Decimal(strings.TrimSuffix(strings.TrimRight(string(FormatDecimal(int64(s), percentPlaces)), "0"), "."))
}

// Percent wants a percentage, if one was given.
func (c Checker) Percent(field string, percent *Decimal) {
	if percent == nil {
		return
	}
	if units, ok := percent.Scaled(percentPlaces); !ok || units < 0 || Share(units) > wholeShare {
		c.Fail(field, "must be from 0 to 100, with at most %d decimals", percentPlaces)
	}
}

// Prorate is amount × part ÷ whole, rounded half up. Nothing may be negative, nor part more than whole.
func Prorate[A, P ~int64](amount A, part, whole P) A {
	quotient, remainder := mulDiv(int64(amount), int64(part), int64(whole))
	if 2*remainder >= int64(whole) {
		quotient++
	}
	return A(quotient)
}

// Apportion splits an amount in proportion to weights, by largest remainder, so that the parts sum to it.
// While the amount is at most the weights' sum, no part exceeds its weight.
func Apportion(amount Money, weights []Money) []Money {
	parts := make([]Money, len(weights))
	var whole Money
	for _, weight := range weights {
		whole += weight
	}
	if amount == 0 || whole == 0 {
		return parts
	}
	remainders, ranked, left := make([]int64, len(weights)), make([]int, len(weights)), amount
	for i, weight := range weights {
		quotient, remainder := mulDiv(int64(amount), int64(weight), int64(whole))
		parts[i], remainders[i], ranked[i], left = Money(quotient), remainder, i, left-Money(quotient)
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(remainders[b], remainders[a]) })
	for _, i := range ranked[:left] {
		parts[i]++
	}
	return parts
}

// mulDiv works in 128 bits, since two amounts multiplied do not fit in 64.
func mulDiv(amount, part, whole int64) (quotient, remainder int64) {
	high, low := bits.Mul64(uint64(amount), uint64(part))
	q, r := bits.Div64(high, low, uint64(whole))
	return int64(q), int64(r)
}
