package stripe_test

import (
	"crypto/rand"
	"testing"

	"github.com/stretchr/testify/require"

	"oncecart/internal/payment"
	"oncecart/internal/stripe"
	"oncecart/internal/stripe/stripetest"
)

func configFor(baseURL string) stripe.Config {
	return stripe.Config{APIKey: stripetest.APIKey, WebhookSecret: stripetest.WebhookSecret, ShopID: "shop-1", BaseURL: baseURL}
}

func newClient(t *testing.T, baseURL string, changes ...func(*stripe.Config)) *stripe.Client {
	t.Helper()
	cfg := configFor(baseURL)
	for _, change := range changes {
		change(&cfg)
	}
	client, err := stripe.New(cfg)
	require.NoError(t, err)
	return client
}

func asAnotherShop(cfg *stripe.Config) { cfg.ShopID = "shop-2" }

func setUp(t *testing.T) (*stripe.Client, *stripetest.Server) {
	t.Helper()
	t.Parallel()
	fake := stripetest.New(t)
	return newClient(t, fake.URL), fake
}

func thirtyDollars() payment.StartRequest {
	return payment.StartRequest{PaymentID: rand.Text(), OrderID: "order-1", Amount: 30_00, Currency: "USD"}
}

func start(t *testing.T, client *stripe.Client) payment.Payment {
	t.Helper()
	started, err := client.Start(t.Context(), thirtyDollars())
	require.NoError(t, err)
	return started
}

// startAndPay returns the reference of a payment of USD 30.00.
func startAndPay(t *testing.T, client *stripe.Client, fake *stripetest.Server) string {
	t.Helper()
	return fake.Pay(start(t, client).ClientSecret).ObjectID
}

func refundOf(reference string, cents int64) payment.RefundRequest {
	return payment.RefundRequest{RefundID: rand.Text(), PaymentReference: reference, Amount: cents, Currency: "USD"}
}

func parse(t *testing.T, client *stripe.Client, event stripetest.Event) payment.Notice {
	t.Helper()
	notice, err := client.ParseWebhook(event.Signed())
	require.NoError(t, err)
	return notice
}

func requireRefused(t *testing.T, err error, reason payment.Reason) {
	t.Helper()
	var refusal *payment.Refusal
	require.ErrorAs(t, err, &refusal)
	require.Equal(t, reason, refusal.Reason)
	require.NotErrorIs(t, err, payment.ErrOutcomeUnknown)
}

func requireUnknown(t *testing.T, err error) {
	t.Helper()
	require.ErrorIs(t, err, payment.ErrOutcomeUnknown)
	require.NotErrorAs(t, err, new(*payment.Refusal))
}
