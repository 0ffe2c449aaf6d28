package stripe_test

import (
	"cmp"
	"context"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"oncecart/internal/payment"
	"oncecart/internal/stripe/stripetest"
	"oncecart/models"
)

func TestRefundIsMadeOnceHoweverItsAnswerWasLost(t *testing.T) {
	for name, c := range map[string]struct {
		fault     func(stripetest.Selector) *stripetest.Hook
		aDayLater bool
	}{
		"connection cut":             {stripetest.Selector.DropResponse, false},
		"key forgotten":              {stripetest.Selector.DropResponse, true},
		"500 that would be replayed": {stripetest.Selector.FailAfterEffect, false},
	} {
		t.Run(name, func(t *testing.T) {
			client, fake := setUp(t)
			req := refundOf(startAndPay(t, client, fake), 10_00)
			c.fault(fake.Next(stripetest.CreateRefund))
			_, err := client.Refund(t.Context(), req)
			requireUnknown(t, err)
			if c.aDayLater {
				fake.ForgetKeys()
			}

			refund, err := client.Refund(t.Context(), req)
			require.NoError(t, err)
			made := fake.Refunds(req.PaymentReference)
			require.Len(t, made, 1)
			require.Equal(t, payment.Refund{
				Reference: made[0].ID, PaymentReference: req.PaymentReference, ID: req.RefundID,
				State: models.RefundStatusSucceeded, Amount: 10_00,
			}, refund)
		})
	}
}

func TestRefundStillRunningAtStripeIsNotDoubled(t *testing.T) {
	client, fake := setUp(t)
	req := refundOf(startAndPay(t, client, fake), 10_00)
	hold := fake.Next(stripetest.CreateRefund).HoldRequest()
	ctx, giveUp := context.WithCancel(t.Context())
	go func() {
		hold.Wait()
		giveUp()
	}()
	_, err := client.Refund(ctx, req)
	requireUnknown(t, err)
	_, err = client.Refund(t.Context(), req)
	requireUnknown(t, err)
	require.ErrorContains(t, err, "HTTP 409")

	hold.Release()
	_, err = client.Refund(t.Context(), req)
	require.NoError(t, err)
	require.EqualValues(t, 10_00, fake.Refunded(req.PaymentReference))
}

func TestRefundsCannotExceedThePayment(t *testing.T) {
	client, fake := setUp(t)
	reference := startAndPay(t, client, fake)
	refund := func(cents int64) error {
		_, err := client.Refund(t.Context(), refundOf(reference, cents))
		return err
	}
	require.NoError(t, refund(10_00))
	results := make(chan error)
	for range 2 {
		go func() { results <- refund(15_00) }()
	}
	requireRefused(t, cmp.Or(<-results, <-results), payment.AmountInvalid)
	require.EqualValues(t, 25_00, fake.Refunded(reference))

	requireRefused(t, refund(0), payment.AmountTooSmall)
	require.NoError(t, refund(5_00))
	requireRefused(t, refund(1), payment.AlreadyRefunded)
}

func TestRefundCanFailAfterSucceeding(t *testing.T) {
	client, fake := setUp(t)
	req := refundOf(startAndPay(t, client, fake), 30_00)
	fake.StartRefundsAs("pending")
	refund, err := client.Refund(t.Context(), req)
	require.NoError(t, err)
	require.Equal(t, models.RefundStatusPending, refund.State)
	require.Equal(t, &refund, parse(t, client, fake.Events(refund.Reference)[0]).Refund)

	refund.State = models.RefundStatusSucceeded
	require.Equal(t, &refund, parse(t, client, fake.CompleteRefund(refund.Reference)).Refund)
	refund.State, refund.FailureReason = models.RefundStatusFailed, "expired_or_canceled_card"
	require.Equal(t, &refund, parse(t, client, fake.FailRefund(refund.Reference)).Refund)

	repeated, err := client.Refund(t.Context(), req)
	require.NoError(t, err)
	require.Equal(t, refund, repeated)
	_, err = client.Refund(t.Context(), refundOf(req.PaymentReference, 30_00))
	require.NoError(t, err, "the failed amount can be refunded under a new id")
}

func TestRefundsMadeElsewhereHaveNoID(t *testing.T) {
	client, fake := setUp(t)
	reference := startAndPay(t, client, fake)
	event := fake.RefundInDashboard(reference, 4_00)
	require.Equal(t, &payment.Refund{
		Reference: event.ObjectID, PaymentReference: reference, State: models.RefundStatusSucceeded, Amount: 4_00,
	}, parse(t, client, event).Refund)

	theirs, err := newClient(t, fake.URL, asAnotherShop).Refund(t.Context(), refundOf(reference, 1_00))
	require.NoError(t, err)
	require.Empty(t, parse(t, client, fake.Events(theirs.Reference)[0]).Refund.ID)
}

func TestRefundsAreListedWholeOrNotAtAll(t *testing.T) {
	client, fake := setUp(t)
	req := refundOf(startAndPay(t, client, fake), 10_00)
	oldest, err := client.Refund(t.Context(), req)
	require.NoError(t, err)
	for range 230 {
		fake.RefundInDashboard(req.PaymentReference, 1)
	}
	all, err := client.Refunds(t.Context(), req.PaymentReference)
	require.NoError(t, err)
	require.Len(t, all, 231)
	require.Equal(t, oldest, all[0])

	fake.ForgetKeys()
	laterPage := func(c stripetest.Call) bool { return c.Form.Has("starting_after") }
	for _, status := range []int{http.StatusInternalServerError, http.StatusBadRequest} {
		fake.Next(stripetest.ListRefunds).Where(laterPage).Reject(status)
		_, err = client.Refund(t.Context(), req)
		requireUnknown(t, err)
	}
	require.Len(t, fake.Calls(stripetest.CreateRefund), 1)
}
