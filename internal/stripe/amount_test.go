package stripe_test

import (
	"math"
	"testing"

	"github.com/bojanz/currency"
	"github.com/stretchr/testify/require"

	"oncecart/internal/payment"
)

func TestAmountsSurviveTheRoundTrip(t *testing.T) {
	client, fake := setUp(t)
	for _, c := range []struct {
		currency      string
		ours, stripes int64
	}{
		{"USD", 50, 50},
		{"JPY", 849, 849},
		{"JOD", 12_340, 12_340},
		{"HUF", 1000_45, 1000_45},
		{"TWD", 800_45, 800_45},
		{"ISK", 500, 500_00},
		{"UGX", 5000, 5000_00},
		{"MGA", 5000_00, 5000},
	} {
		started, err := client.Start(t.Context(), payment.StartRequest{PaymentID: c.currency, OrderID: "o", Amount: c.ours, Currency: c.currency})
		require.NoError(t, err, c.currency)
		require.Equal(t, c.stripes, fake.Intent(started.Reference).Amount, c.currency)

		paid := parse(t, client, fake.Pay(started.Reference)).Payment
		require.Equal(t, c.currency, paid.Currency)
		require.Equal(t, c.ours, paid.AmountReceived, c.currency)

		refund, err := client.Refund(t.Context(), payment.RefundRequest{RefundID: c.currency, PaymentReference: paid.Reference, Amount: c.ours, Currency: c.currency})
		require.NoError(t, err, c.currency)
		require.Equal(t, c.ours, refund.Amount, c.currency)
		require.Equal(t, c.stripes, fake.Refunded(paid.Reference), c.currency)

		disputed, _ := fake.OpenDispute(paid.Reference, c.stripes)
		require.EqualValues(t, c.ours, parse(t, client, disputed).Dispute.Units, c.currency)
	}
}

// A change to the currency table must not rescale a currency unnoticed.
func TestOnlyKnownCurrenciesAreRescaled(t *testing.T) {
	client, fake := setUp(t)
	var rescaled []string
	for _, code := range currency.GetCurrencyCodes() {
		started, err := client.Start(t.Context(), payment.StartRequest{PaymentID: code, OrderID: "o", Amount: 100_000, Currency: code})
		require.NoError(t, err, code)
		if fake.Intent(started.Reference).Amount != 100_000 {
			rescaled = append(rescaled, code)
		}
	}
	notOfferedByStripe := []string{"CLF", "IQD", "LYD", "UYI", "UYW"}
	require.ElementsMatch(t, append(notOfferedByStripe, "ISK", "MGA", "UGX"), rescaled)
}

func TestUnpayableAmountsAreRefusedNotRounded(t *testing.T) {
	client, fake := setUp(t)
	for _, c := range []struct {
		currency string
		amount   int64
		reason   payment.Reason
	}{
		{"USD", 0, payment.AmountTooSmall},
		{"USD", -1, payment.AmountTooSmall},
		{"USD", 49, payment.AmountTooSmall},
		{"JPY", 49, payment.AmountTooSmall},
		{"USD", 1_000_000_00, payment.AmountTooLarge},
		{"ISK", math.MaxInt64, payment.AmountTooLarge},
		{"JOD", 12_345, payment.AmountInvalid},
		{"MGA", 5000_50, payment.AmountInvalid},
		{"usd", 30_00, payment.CurrencyInvalid},
		{"", 30_00, payment.CurrencyInvalid},
	} {
		req := thirtyDollars()
		req.Amount, req.Currency = c.amount, c.currency
		_, err := client.Start(t.Context(), req)
		requireRefused(t, err, c.reason)
	}
	require.Empty(t, fake.Intents())
}
