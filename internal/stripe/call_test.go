package stripe_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/sony/gobreaker/v2"
	"github.com/stretchr/testify/require"

	"oncecart/internal/payment"
	"oncecart/internal/stripe"
	"oncecart/internal/stripe/stripetest"
)

func TestOnlyAJudgementOfTheRequestIsARefusal(t *testing.T) {
	_, fake := setUp(t)
	startAgainst := func(status int) error {
		fake.Next(stripetest.CreateIntent).Reject(status)
		_, err := newClient(t, fake.URL).Start(t.Context(), thirtyDollars())
		return err
	}
	for _, status := range []int{400, 402} {
		requireRefused(t, startAgainst(status), payment.Other)
	}
	for _, status := range []int{401, 403, 404, 409, 424, 429, 500, 502, 503} {
		requireUnknown(t, startAgainst(status))
	}
}

func TestBadSettingsLeaveTheOutcomeUnknown(t *testing.T) {
	_, fake := setUp(t)
	for _, spoil := range []func(*stripe.Config){
		func(c *stripe.Config) { c.APIKey = "sk_test_revoked" },
		func(c *stripe.Config) { c.BaseURL += "/elsewhere" },
	} {
		_, err := newClient(t, fake.URL, spoil).Start(t.Context(), thirtyDollars())
		requireUnknown(t, err)
	}
}

func TestSlowCallTimesOut(t *testing.T) {
	_, fake := setUp(t)
	fake.Next(stripetest.CreateIntent).HoldResponse()
	client := newClient(t, fake.URL, func(c *stripe.Config) { c.Timeout = 20 * time.Millisecond })
	_, err := client.Start(t.Context(), thirtyDollars())
	requireUnknown(t, err)
	require.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestOutageOpensTheBreaker(t *testing.T) {
	client, fake := setUp(t)
	fake.Every(stripetest.CreateIntent).Reject(http.StatusServiceUnavailable)
	var err error
	for range 10 {
		_, err = client.Start(t.Context(), thirtyDollars())
		requireUnknown(t, err)
	}
	require.ErrorIs(t, err, gobreaker.ErrOpenState)
	require.Len(t, fake.Calls(stripetest.CreateIntent), 5)
}

func TestBreakerClosesAfterItsCooldown(t *testing.T) {
	_, fake := setUp(t)
	client := newClient(t, fake.URL, func(c *stripe.Config) { c.BreakerCooldown = time.Nanosecond })
	outage := fake.Every(stripetest.CreateIntent).Reject(http.StatusServiceUnavailable)
	for range 6 {
		_, err := client.Start(t.Context(), thirtyDollars())
		requireUnknown(t, err)
	}
	outage.Release()
	start(t, client)
}

func TestOneRequestsTroubleLeavesTheBreakerClosed(t *testing.T) {
	gone, leave := context.WithCancel(t.Context())
	leave()
	for name, c := range map[string]struct {
		ctx     context.Context
		trouble func(stripetest.Selector) *stripetest.Hook
	}{
		"refusals":       {t.Context(), func(s stripetest.Selector) *stripetest.Hook { return s.Reject(http.StatusBadRequest) }},
		"conflicts":      {t.Context(), func(s stripetest.Selector) *stripetest.Hook { return s.Reject(http.StatusConflict) }},
		"a replayed 500": {t.Context(), stripetest.Selector.FailAfterEffect},
		"callers leave":  {gone, stripetest.Selector.HoldRequest},
	} {
		t.Run(name, func(t *testing.T) {
			client, fake := setUp(t)
			hook := c.trouble(fake.Every(stripetest.CreateIntent))
			req := thirtyDollars()
			for range 10 {
				_, err := client.Start(c.ctx, req)
				require.Error(t, err)
			}
			hook.Release()
			start(t, client)
		})
	}
}
