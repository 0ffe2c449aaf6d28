package stripe_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"oncecart/internal/payment"
	"oncecart/internal/stripe/stripetest"
	"oncecart/models"
)

func TestPaymentFromStartToSuccess(t *testing.T) {
	client, fake := setUp(t)
	req := thirtyDollars()
	started, err := client.Start(t.Context(), req)
	require.NoError(t, err)
	intent := fake.Intents()[0]
	want := payment.Payment{
		Reference: intent.ID, ID: req.PaymentID,
		State: models.PaymentStatePending, Currency: "USD", ClientSecret: intent.ClientSecret,
	}
	require.Equal(t, want, started)

	require.Equal(t, models.PaymentStateProcessing, parse(t, client, fake.Process(intent.ID)).Payment.State)
	require.Equal(t, models.PaymentStatePending, parse(t, client, fake.Decline(intent.ID)).Payment.State)
	paid := fake.Pay(intent.ID)

	want.State, want.AmountReceived = models.PaymentStateSucceeded, 30_00
	found, err := client.Lookup(t.Context(), intent.ID)
	require.NoError(t, err)
	require.Equal(t, want, found)
	want.ClientSecret = ""
	require.Equal(t, payment.Notice{Payment: &want}, parse(t, client, paid))
}

func TestStartRepeatedAfterALostAnswerOpensOnePayment(t *testing.T) {
	client, fake := setUp(t)
	req := thirtyDollars()
	fake.Next(stripetest.CreateIntent).DropResponse()
	_, err := client.Start(t.Context(), req)
	requireUnknown(t, err)

	started, err := newClient(t, fake.URL).Start(t.Context(), req)
	require.NoError(t, err)
	require.Len(t, fake.Intents(), 1)
	require.Equal(t, fake.Intents()[0].ID, started.Reference)

	req.Amount++
	_, err = client.Start(t.Context(), req)
	requireUnknown(t, err) // a mismatch proves that an earlier request was taken
}

func TestNoticeBeforeStartReturnsNamesThePayment(t *testing.T) {
	client, fake := setUp(t)
	req := thirtyDollars()
	hold := fake.Next(stripetest.CreateIntent).HoldResponse()
	done := make(chan error, 1)
	go func() {
		_, err := client.Start(t.Context(), req)
		done <- err
	}()
	hold.Wait()
	require.Equal(t, req.PaymentID, parse(t, client, fake.Pay(fake.Intents()[0].ID)).Payment.ID)
	hold.Release()
	require.NoError(t, <-done)
}

func TestShopsOnOneAccountAreToldApart(t *testing.T) {
	client, fake := setUp(t)
	req := thirtyDollars()
	ours, err := client.Start(t.Context(), req)
	require.NoError(t, err)
	theirs, err := newClient(t, fake.URL, asAnotherShop).Start(t.Context(), req)
	require.NoError(t, err)
	require.NotEqual(t, ours.Reference, theirs.Reference)

	require.Nil(t, parse(t, client, fake.Pay(theirs.Reference)).Payment)
	found, err := client.Lookup(t.Context(), theirs.Reference)
	require.NoError(t, err)
	require.Empty(t, found.ID)
}

func TestPaymentReportsWhatReallyArrived(t *testing.T) {
	client, fake := setUp(t)
	paid := parse(t, client, fake.PayWith(start(t, client).Reference, 12_00, "isk")).Payment
	require.Equal(t, "ISK", paid.Currency)
	require.EqualValues(t, 12, paid.AmountReceived)
}

func TestCancelReturnsWhereThePaymentEndedUp(t *testing.T) {
	client, fake := setUp(t)
	cancel := func(reference string) models.PaymentState {
		got, err := client.Cancel(t.Context(), reference)
		require.NoError(t, err)
		return got.State
	}
	require.Equal(t, models.PaymentStateSucceeded, cancel(startAndPay(t, client, fake)))

	slow := start(t, client).Reference
	fake.Process(slow)
	require.Equal(t, models.PaymentStateProcessing, cancel(slow))
	fake.Decline(slow)
	require.Equal(t, models.PaymentStateCancelled, cancel(slow))
	require.Equal(t, models.PaymentStateCancelled, cancel(slow))

	_, paid := fake.TryPay(slow)
	require.False(t, paid)
	events := fake.Events(slow)
	require.Equal(t, models.PaymentStateCancelled, parse(t, client, events[len(events)-1]).Payment.State)
}

func TestMissingIDsAreRefused(t *testing.T) {
	client, _ := setUp(t)
	for _, reference := range []string{"", "pi_unknown"} {
		_, err := client.Lookup(t.Context(), reference)
		requireRefused(t, err, payment.NotFound)
		_, err = client.Cancel(t.Context(), reference)
		requireRefused(t, err, payment.NotFound)
		_, err = client.Refunds(t.Context(), reference)
		requireRefused(t, err, payment.NotFound)
		_, err = client.Disputes(t.Context(), reference)
		requireRefused(t, err, payment.NotFound)
	}
	_, err := client.Start(t.Context(), payment.StartRequest{OrderID: "o", Amount: 100, Currency: "USD"})
	requireRefused(t, err, payment.Other)
	_, err = client.Refund(t.Context(), payment.RefundRequest{PaymentReference: "pi_1", Amount: 100, Currency: "USD"})
	requireRefused(t, err, payment.Other)
}
