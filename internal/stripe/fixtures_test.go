package stripe_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"oncecart/internal/payment"
	"oncecart/internal/stripe/stripetest"
	"oncecart/models"
)

// The file is openapi/fixtures3.json of github.com/stripe/openapi.
func TestStripesPublishedObjectsAreRead(t *testing.T) {
	path := cmp.Or(os.Getenv("STRIPE_FIXTURES"), "../../../shared/data/stripe-fixtures3.json")
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("Stripe's fixtures are not at %s; set STRIPE_FIXTURES to a copy", path)
	}
	require.NoError(t, err)
	type object = map[string]any
	var fixtures struct{ Resources map[string]object }
	require.NoError(t, json.Unmarshal(content, &fixtures))

	client, _ := setUp(t)
	read := func(eventType, resource string, changes object) payment.Notice {
		inner, event := maps.Clone(fixtures.Resources[resource]), maps.Clone(fixtures.Resources["event"])
		maps.Copy(inner, changes)
		event["type"], event["data"] = eventType, object{"object": inner}
		body, err := json.Marshal(event)
		require.NoError(t, err)
		notice, err := client.ParseWebhook(stripetest.Sign(body), body)
		require.NoError(t, err)
		return notice
	}
	id := func(resource string) string { return fixtures.Resources[resource]["id"].(string) }

	// As published, none of them belongs to a shop's payment.
	for eventType, resource := range map[string]string{
		"plan.created": "plan", "payment_intent.payment_failed": "payment_intent",
		"refund.created": "refund", "charge.dispute.created": "dispute",
	} {
		require.Zero(t, read(eventType, resource, nil))
	}

	require.Equal(t,
		&payment.Payment{Reference: id("payment_intent"), ID: "p", State: models.PaymentStateSucceeded, AmountReceived: 10_99, Currency: "USD"},
		read("payment_intent.succeeded", "payment_intent", object{
			"status": "succeeded", "amount_received": 10_99,
			"metadata": object{"oncecart_shop": "shop-1", "oncecart_payment": "p", "oncecart_order": "o"},
		}).Payment)
	require.Equal(t,
		&payment.Refund{Reference: id("refund"), PaymentReference: "pi_1", State: models.RefundStatusSucceeded, Amount: 1_00},
		read("refund.created", "refund", object{"payment_intent": "pi_1"}).Refund)
	require.Equal(t,
		&payment.Dispute{PaymentReference: "pi_1", Dispute: models.Dispute{Reference: id("dispute"), State: models.DisputeStateInquiry, Units: 10_00, Reason: "general"}},
		read("charge.dispute.created", "dispute", object{"payment_intent": "pi_1"}).Dispute)
}
