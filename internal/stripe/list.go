package stripe

import (
	"context"
	"slices"

	stripego "github.com/stripe/stripe-go/v85"
)

// fullPages asks for the largest page that Stripe serves.
func fullPages() stripego.ListParams { return stripego.ListParams{Limit: new(int64(100))} }

// oldestFirst reads all of list or fails: part of one could pass for proof that
// something never happened.
func oldestFirst[From, To any](ctx context.Context, list *stripego.V1List[From], convert func(From) (To, error)) ([]To, error) {
	var all []To
	for item, err := range list.All(ctx) {
		if err != nil {
			return nil, err
		}
		converted, err := convert(item)
		if err != nil {
			return nil, err
		}
		all = append(all, converted)
	}
	slices.Reverse(all)
	return all, nil
}
