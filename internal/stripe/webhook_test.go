package stripe_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"

	"oncecart/internal/payment"
	"oncecart/internal/stripe/stripetest"
)

func TestWebhookOverHTTP(t *testing.T) {
	client, fake := setUp(t)
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if _, err := client.ParseWebhook(r.Header, body); err != nil {
			w.WriteHeader(http.StatusBadRequest)
		}
	}))
	defer endpoint.Close()

	paid := fake.Pay(start(t, client).Reference)
	var statuses []int
	for _, event := range []stripetest.Event{paid, paid, paid.WithNewID(), paid.Stale(), paid.BadlySigned()} {
		status, err := event.Deliver(endpoint.URL)
		require.NoError(t, err)
		statuses = append(statuses, status)
	}
	require.Equal(t, []int{200, 200, 200, 400, 400}, statuses)
}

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
		require.Equal(t, payment.Succeeded, parse(t, client, paid).Payment.State)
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
		require.Equal(t, payment.Notice{EventID: event.ID}, parse(t, client, event))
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
