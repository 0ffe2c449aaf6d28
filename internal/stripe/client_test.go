package stripe_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"oncecart/internal/stripe"
	"oncecart/internal/stripe/stripetest"
)

func TestNewRefusesBadConfig(t *testing.T) {
	for complaint, spoil := range map[string]func(*stripe.Config){
		"webhook secret is required": func(c *stripe.Config) { c.WebhookSecret = " \n" },
		"API key is required":        func(c *stripe.Config) { c.APIKey = "" },
		"not the publishable one":    func(c *stripe.Config) { c.APIKey = "pk_test_fake" },
		"shop id is required":        func(c *stripe.Config) { c.ShopID = "" },
		"base URL":                   func(c *stripe.Config) { c.BaseURL = "no-scheme" },
		"negative":                   func(c *stripe.Config) { c.Timeout = -1 },
	} {
		cfg := configFor(stripetest.New(t).URL)
		spoil(&cfg)
		_, err := stripe.New(cfg)
		require.ErrorContains(t, err, complaint)
	}
}

func TestNoTelemetryIsSent(t *testing.T) {
	client, fake := setUp(t)
	start(t, client)
	start(t, client) // telemetry rides on the request after the one it measures
	require.Empty(t, fake.Calls(stripetest.CreateIntent)[1].Header.Get("X-Stripe-Client-Telemetry"))
}
