package models

import (
	"fmt"
	"net/mail"
	"slices"
	"strings"
	"unicode/utf8"
)

// Limits on text, in characters.
const (
	MaxName  = 255
	maxEmail = 254
)

// Input is a mutation's input. Check states the rules that hold whatever the shop's state.
type Input interface{ Check(Checker) }

// Checker collects an input's faults, each under the path of its field.
type Checker struct {
	Currency Currency
	faults   *Refusal
	path     []any
}

// NewChecker makes a Checker that appends to faults.
func NewChecker(currency Currency, faults *Refusal) Checker {
	return Checker{Currency: currency, faults: faults}
}

// In is the Checker for a nested input.
func (c Checker) In(path ...any) Checker {
	c.path = append(slices.Clip(c.path), path...)
	return c
}

// Fail records a fault. The message continues the field's name: "must be ...".
func (c Checker) Fail(field, format string, args ...any) {
	refusal := Refuse(ErrorCodeInvalidInput, "%s %s.", field, fmt.Sprintf(format, args...))
	*c.faults = append(*c.faults, refusal.At(c.In(field).path...)...)
}

// Text limits a text's length, if it was given.
func (c Checker) Text(field string, text *string, limit int) {
	if text != nil && utf8.RuneCountInString(*text) > limit {
		c.Fail(field, "must have at most %d characters", limit)
	}
}

// Name is Text for a short text that may not be blank.
func (c Checker) Name(field string, text *string) {
	if text != nil && strings.TrimSpace(*text) == "" {
		c.Fail(field, "must not be blank")
	}
	c.Text(field, text, MaxName)
}

// Email wants a bare address, if one was given. Outer spaces are allowed, since keyboards add them.
func (c Checker) Email(field string, text *string) {
	if text == nil {
		return
	}
	email := strings.TrimSpace(*text)
	if parsed, err := mail.ParseAddress(email); err != nil || parsed.Address != email || len(email) > maxEmail {
		c.Fail(field, "must be an email address of at most %d characters", maxEmail)
	}
}

// Range bounds a number, if it was given.
func (c Checker) Range(field string, number *int32, lowest, highest int32) {
	if number != nil && (*number < lowest || *number > highest) {
		c.Fail(field, "must be from %d to %d", lowest, highest)
	}
}

// Count bounds a list's length, and reports whether its items are worth checking.
func (c Checker) Count(field string, count, lowest, highest int) bool {
	ok := count >= lowest && count <= highest
	if !ok {
		c.Fail(field, "must have from %d to %d items", lowest, highest)
	}
	return ok
}

// Money wants an amount that the currency can hold exactly, if one was given.
func (c Checker) Money(field string, amount *Decimal) {
	if amount == nil {
		return
	}
	if units, ok := amount.Scaled(c.Currency.Digits); !ok || units < 0 || Money(units) > MaxMoney {
		c.Fail(field, "must be from 0 to %s, with at most %d decimals in %s",
			c.Currency.Format(MaxMoney), c.Currency.Digits, c.Currency.Code)
	}
}

// Or is the value of an optional field, or its default.
func Or[T any](given *T, otherwise T) T {
	if given == nil {
		return otherwise
	}
	return *given
}
