package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"oncecart/internal/stripe/stripetest"
)

const moneyFields = `status paymentStatus fulfillmentStatus paid { amount } refunded { amount } refundDue { amount } chargedBack { amount }
	expiresAt payments { id state method foreignAmount disputes { state } } refunds { id status origin amount { amount } foreignAmount failureReason }
	lines { id unfulfilledQuantity } history { kind status }`

// order is an order with its money, as staff see it.
func (s *shop) order(id string) answer {
	s.t.Helper()
	return s.staff.node(id, "... on Order { "+moneyFields+" }").ok()
}

// books is an order's money in a line: status, payment status, paid, refunded and refund due.
func (s *shop) books(id string) string {
	s.t.Helper()
	o := s.order(id)
	return o.text("status") + " " + o.text("paymentStatus") + " " + o.text("paid.amount") + " " + o.text("refunded.amount") + " " + o.text("refundDue.amount")
}

func (s *shop) record(order, amount string) answer {
	return s.staff.insist("recordPayment", obj{"orderId": order, "reference": unique(), "amount": amount}, orderFields)
}

// paidOrder is a guest's order of some units at 10.00, paid by bank transfer.
func (s *shop) paidOrder(quantity int) (order, variant string) {
	s.t.Helper()
	variant = s.variant("10", quantity)
	placed := s.guest().place(orderOf(line(variant, quantity))).ok()
	s.record(placed.text("order.id"), placed.text("order.total.amount")).ok()
	return placed.text("order.id"), variant
}

func (s *shop) refund(order string, input obj) answer {
	return s.staff.insist("refundOrder", with(input, obj{"orderId": order}), "refund { id status amount { amount } failureReason }")
}

// units names some units of an order's line, by its index.
func (s *shop) units(order string, index, quantity int) []obj {
	s.t.Helper()
	return []obj{{"orderLineId": s.order(order).texts("lines.#.id")[index], "quantity": quantity}}
}

func (c client) startPayment(order string) answer {
	return c.insist("startPayment", obj{"orderId": order}, "clientSecret instructions payment { id state amount { amount } } order { status }")
}

// endWindow makes an order's time run out now.
func (s *shop) endWindow(order string) {
	s.t.Helper()
	s.exec("UPDATE orders SET expires_at = now() WHERE id = $1", row(order))
}

func (s *shop) awaitStatus(order, status string) {
	s.t.Helper()
	eventually(s.t, order+" is "+status, func() bool { return s.count("orders WHERE id = $1 AND status = $2", row(order), status) == 1 })
}

// reconcile brings the reconciler's checks forward until it has nothing left to do.
func (s *shop) reconcile() {
	s.t.Helper()
	eventually(s.t, "every payment is reconciled", func() bool {
		s.exec("UPDATE payments SET due_at = now() WHERE due_at > now() AND (checks = 0 OR state = 'PENDING')")
		return s.count("payments WHERE due_at IS NOT NULL") == 0
	})
}

// stripeShop is a shop that takes payments through a fake of Stripe.
type stripeShop struct {
	*shop
	fake *stripetest.Server
}

func newStripeShop(t *testing.T, env ...string) stripeShop {
	return newStoppedShop(t, env...).startWithStripe()
}

func (s *shop) startWithStripe() stripeShop {
	paying := s.withStripe()
	s.use(s.start())
	return paying
}

// withStripe sets up the servers that start from now on.
func (s *shop) withStripe() stripeShop {
	fake := stripetest.New(s.t)
	s.env = append(s.env, "ONCECART_STRIPE_URL="+fake.URL,
		"ONCECART_STRIPE_SECRET_KEY="+stripetest.APIKey, "ONCECART_STRIPE_WEBHOOK_SECRET="+stripetest.WebhookSecret)
	return stripeShop{s, fake}
}

// post delivers a webhook, and returns the status of the answer or 0.
func (s stripeShop) post(event stripetest.Event) int {
	status, _ := event.Deliver(s.server.url + "/webhooks/stripe")
	return status
}

func (s stripeShop) deliver(events ...stripetest.Event) {
	s.t.Helper()
	for _, event := range events {
		require.Equal(s.t, http.StatusOK, s.post(event), event.Type)
	}
}

// started is a new order of 30.00, and the id of its PaymentIntent.
func (s stripeShop) started() (order, intent string) {
	s.t.Helper()
	buyer := s.guest()
	order = buyer.buy(s.variant("10", 3), 3)
	return order, s.fake.Intent(buyer.startPayment(order).ok().text("clientSecret")).ID
}

// paid is started, paid and reported.
func (s stripeShop) paid() (order, intent string) {
	s.t.Helper()
	order, intent = s.started()
	s.deliver(s.fake.Pay(intent))
	return order, intent
}
