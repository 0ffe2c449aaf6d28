package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"oncecart/internal/stripe/stripetest"
)

func TestRefundRetriedWhileItsWebhookArrives(t *testing.T) {
	s := newStripeShop(t)
	order, intent := s.paid()
	input := keyed(obj{"amount": "10"})

	hold := s.fake.Next(stripetest.CreateRefund).HoldResponse()
	first := make(chan answer, 1)
	go func() { first <- s.refund(order, input) }()
	hold.Wait()
	retry := make(chan answer, 1)
	go func() { retry <- s.refund(order, input) }()
	s.deliver(s.fake.Events(s.fake.Refunds(intent)[0].ID)...)
	hold.Release()
	require.Equal(t, (<-first).ok().text("refund"), (<-retry).ok().text("refund"))

	both := race(2, func(int) answer { return s.refund(order, obj{"amount": "15"}) })
	require.Equal(t, map[string]int{"OK": 1, "REFUND_EXCEEDS_PAYMENT": 1}, tally(both))
	s.deliver(s.fake.Events("")...)
	require.Equal(t, "CONFIRMED PARTIALLY_REFUNDED 30.00 25.00 0.00", s.books(order))
	require.Equal(t, []string{"SUCCEEDED", "SUCCEEDED"}, s.order(order).texts("refunds.#.status"))
	require.EqualValues(t, 2500, s.fake.Refunded(intent))
}

func TestRefundsThatGoWrong(t *testing.T) {
	s := newStripeShop(t)

	// No answer: the refund stays pending, and the reconciler finds that it was made.
	order, intent := s.paid()
	s.fake.Next(stripetest.CreateRefund).FailAfterEffect()
	require.Equal(t, "PENDING", s.refund(order, obj{"amount": "10"}).ok().text("refund.status"))
	s.reconcile()
	require.Equal(t, []string{"SUCCEEDED"}, s.order(order).texts("refunds.#.status"))
	require.Len(t, s.fake.Refunds(intent), 1)

	// The bank sends it back: the money is due until staff refund it again.
	s.deliver(s.fake.FailRefund(s.fake.Refunds(intent)[0].ID))
	s.deliver(s.fake.Events("")...)
	require.Equal(t, "CONFIRMED PAID 30.00 0.00 10.00", s.books(order))
	s.refund(order, obj{"amount": "10"}).ok()
	require.Equal(t, "CONFIRMED PARTIALLY_REFUNDED 30.00 10.00 0.00", s.books(order))

	// Someone refunds in the dashboard while ours is still to be sent: ours fails, and theirs is booked.
	order, intent = s.paid()
	s.fake.Next(stripetest.ListRefunds).Reject(http.StatusServiceUnavailable)
	s.refund(order, obj{"amount": "10"}).ok()
	s.deliver(s.fake.RefundInDashboard(intent, 2500))
	s.reconcile()
	require.Equal(t, []string{"FAILED", "SUCCEEDED"}, s.order(order).texts("refunds.#.status"))
	require.Equal(t, "CONFIRMED PARTIALLY_REFUNDED 30.00 25.00 0.00", s.books(order))
}

func TestCancellingAPaidOrderRefundsWhatItCan(t *testing.T) {
	s := newStripeShop(t)
	order, intent := s.started()
	s.deliver(s.fake.PayWith(intent, 2000, "usd"))
	s.record(order, "10").ok()

	s.staff.mutate("cancelOrder", obj{"orderId": order}, "").ok()
	s.reconcile()

	require.Equal(t, "CANCELLED PARTIALLY_REFUNDED 30.00 20.00 10.00", s.books(order))
	require.EqualValues(t, 2000, s.fake.Refunded(intent))
}

func TestDashboardRefundsAndDisputesAreBooked(t *testing.T) {
	s := newStripeShop(t)
	order, intent := s.started()
	paid := s.fake.Pay(intent)

	refund := s.fake.RefundInDashboard(intent, 500)
	s.deliver(refund, paid, refund.WithNewID())
	require.Equal(t, "CONFIRMED PARTIALLY_REFUNDED 30.00 5.00 0.00", s.books(order))
	require.Equal(t, []string{"PROVIDER"}, s.order(order).texts("refunds.#.origin"))

	opened, withdrawn := s.fake.OpenDispute(intent, 3000)
	s.deliver(withdrawn, opened)
	require.Equal(t, "25.00", s.order(order).text("chargedBack.amount"))
	s.refund(order, obj{"amount": "1"}).is("REFUND_EXCEEDS_PAYMENT")

	won, reinstated := s.fake.WinDispute(opened.ObjectID)
	s.deliver(reinstated, won, opened, withdrawn)
	require.Equal(t, "0.00", s.order(order).text("chargedBack.amount"))
	require.Equal(t, []string{"WON"}, s.order(order).texts("payments.0.disputes.#.state"))
}
