package stripe_test

import (
	"bytes"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"oncecart/internal/payment"
	"oncecart/internal/stripe/stripetest"
	"oncecart/models"
)

func TestBadSignaturesAreRefused(t *testing.T) {
	client, fake := setUp(t)
	paid := fake.Pay(start(t, client).Reference)
	refused := func(header http.Header, body []byte) {
		t.Helper()
		notice, err := client.ParseWebhook(header, body)
		require.ErrorIs(t, err, payment.ErrBadSignature)
		require.Zero(t, notice)
	}
	refused(paid.Stale().Signed())
	refused(paid.BadlySigned().Signed())
	header, body := paid.Signed()
	refused(header, bytes.ReplaceAll(body, []byte("3000"), []byte("9000")))
	refused(http.Header{}, body)
	refused(http.Header{"Stripe-Signature": {"nonsense"}}, body)
}

func TestEventsOfAnyAPIVersionAreRead(t *testing.T) {
	client, fake := setUp(t)
	paid := fake.Pay(start(t, client).Reference)
	// A field that we do not read may change its shape.
	paid.Object = bytes.Replace(paid.Object, []byte("{"), []byte(`{"description":{"text":"new"},`), 1)
	for _, version := range []string{"", "2020-08-27", "2026-03-25.dahlia", "2031-01-01.future"} {
		paid.APIVersion = version
		require.Equal(t, models.PaymentStateSucceeded, parse(t, client, paid).Payment.State)
	}
}

func TestEventsOfNoConcernAreEmpty(t *testing.T) {
	client, fake := setUp(t)
	reference := start(t, client).Reference
	ofConnectedAccount := fake.Pay(reference)
	ofConnectedAccount.Account = "acct_other"
	for _, event := range []stripetest.Event{
		fake.Events(reference)[0], // payment_intent.created
		ofConnectedAccount,
		fake.Pay(fake.AddIntent(5_00, "usd", nil).ID),
	} {
		require.Zero(t, parse(t, client, event))
	}
}

func TestUnreadableEventsAreErrors(t *testing.T) {
	client, _ := setUp(t)
	for _, body := range []string{
		`not JSON`,
		`{"object":"v2.core.event","type":"v1.payment_intent.succeeded"}`,
		`{"object":"event","type":"payment_intent.succeeded"}`,
		`{"object":"event","type":"payment_intent.succeeded","data":{"object":{"id":"pi_1","status":"succeeded","currency":"usd"}}}`,
		`{"object":"event","type":"refund.created","data":{"object":{"id":"re_1","amount":"1.00","currency":"usd"}}}`,
		`{"object":"event","type":"charge.dispute.created","data":{"object":{}}}`,
	} {
		_, err := client.ParseWebhook(stripetest.Sign([]byte(body)), []byte(body))
		require.ErrorIs(t, err, payment.ErrUnreadableNotice, body)
	}
}
