package stripe

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/sony/gobreaker/v2"
	stripego "github.com/stripe/stripe-go/v85"

	"oncecart/internal/payment"
)

// One failure is noise; this many in a row is an outage.
const failuresToTrip = 5

func newBreaker(cooldown time.Duration) *gobreaker.CircuitBreaker[struct{}] {
	return gobreaker.NewCircuitBreaker[struct{}](gobreaker.Settings{
		Timeout:     cooldown,
		ReadyToTrip: func(counts gobreaker.Counts) bool { return counts.ConsecutiveFailures >= failuresToTrip },
		IsSuccessful: func(err error) bool {
			_, refused := errors.AsType[*payment.Refusal](err)
			return err == nil || refused
		},
		IsExcluded: func(err error) bool {
			_, excluded := errors.AsType[notAnOutage](err)
			return excluded
		},
		OnStateChange: func(_ string, from, to gobreaker.State) {
			slog.Warn("Stripe's circuit breaker changed state", "from", from.String(), "to", to.String())
		},
	})
}

// notAnOutage is a failure of one call that says nothing about Stripe's health.
type notAnOutage struct{ error }

func (e notAnOutage) Unwrap() error { return e.error }

// call runs request behind the timeout and the breaker. Its error is a
// *payment.Refusal or wraps payment.ErrOutcomeUnknown.
func call[T any](ctx context.Context, c *Client, request func(context.Context) (T, error)) (T, error) {
	var result T
	_, err := c.breaker.Execute(func() (_ struct{}, err error) {
		bounded, cancel := context.WithTimeout(ctx, c.timeout)
		defer cancel()
		result, err = request(bounded)
		err = translateError(err)
		if err != nil && ctx.Err() != nil { // the caller left
			err = notAnOutage{err}
		}
		return struct{}{}, err
	})
	if err == nil {
		return result, nil
	}
	var none T
	if refusal, ok := errors.AsType[*payment.Refusal](err); ok {
		return none, refusal
	}
	return none, outcomeUnknown(err)
}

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
