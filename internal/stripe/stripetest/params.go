package stripetest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The limit that Stripe's reference gives for a PaymentIntent's amount.
const maxCharge = 99_999_999

// minimumCharge supposes an account that settles in the currency charged.
// Currencies that are not listed have no minimum here.
var minimumCharge = map[string]int64{
	"usd": 50, "eur": 50, "gbp": 30, "aud": 50, "cad": 50, "chf": 50, "jpy": 50, "huf": 175_00, "mxn": 10_00, "sek": 3_00,
}

// amountStep is what an amount must be a multiple of.
func amountStep(currency string) int64 {
	switch currency {
	case "isk", "ugx":
		return 100
	case "bhd", "jod", "kwd", "omr", "tnd":
		return 10
	}
	return 1
}

// amount is the call's amount, or the reply that refuses it.
func (c Call) amount(currency string) (int64, *reply) {
	amount, err := strconv.ParseInt(c.Form.Get("amount"), 10, 64)
	if err != nil || amount < 1 {
		return 0, new(invalid("parameter_invalid_integer", "amount", "the amount must be a positive integer"))
	}
	if step := amountStep(currency); amount%step != 0 {
		return 0, new(invalid("", "amount", fmt.Sprintf("an amount in %s must be a multiple of %d", currency, step)))
	}
	return amount, nil
}

func (c Call) metadata() map[string]string {
	metadata := map[string]string{}
	for name := range c.Form {
		if key, ok := strings.CutPrefix(name, "metadata["); ok {
			metadata[strings.TrimSuffix(key, "]")] = c.Form.Get(name)
		}
	}
	return metadata
}

// page answers with the part of a list that the call asks for, newest first.
func page[T any](call Call, oldestFirst []T, id func(T) string) reply {
	limit := 10
	if call.Form.Has("limit") {
		var err error
		if limit, err = strconv.Atoi(call.Form.Get("limit")); err != nil || limit < 1 || limit > 100 {
			return invalid("parameter_invalid_integer", "limit", "the limit must be from 1 to 100")
		}
	}
	items := append([]T{}, oldestFirst...)
	slices.Reverse(items)
	if after := call.Form.Get("starting_after"); after != "" {
		i := slices.IndexFunc(items, func(item T) bool { return id(item) == after })
		if i < 0 {
			return invalid("resource_missing", "starting_after", "no such object: "+after)
		}
		items = items[i+1:]
	}
	return success(map[string]any{"object": "list", "data": items[:min(limit, len(items))], "has_more": len(items) > limit})
}
