package e2e

import (
	"net/http"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"oncecart/internal/stripe/stripetest"
)

var paidEvents = []string{"order.placed", "payment.succeeded", "order.paid"}

func (s stripeShop) lastIntent() string { return s.fake.Intents()[len(s.fake.Intents())-1].ID }

func TestSuccessBeforeDuringAndAfterTheStart(t *testing.T) {
	s := newStripeShop(t)
	for _, when := range []string{"before", "during", "after"} {
		buyer := s.guest()
		order := buyer.buy(s.variant("30", 1), 1)
		hold := s.fake.Next(stripetest.CreateIntent).HoldResponse()
		started := make(chan answer, 1)
		go func() { started <- buyer.startPayment(order) }()
		hold.Wait()
		paid := s.fake.Pay(s.lastIntent())

		switch when {
		case "before":
			s.deliver(paid)
			hold.Release()
			require.Equal(t, "CONFIRMED", (<-started).ok().text("order.status"))
		case "during":
			go hold.Release()
			s.deliver(paid)
			(<-started).ok()
		case "after":
			hold.Release()
			(<-started).ok()
			s.deliver(paid)
		}
		require.Equal(t, "CONFIRMED PAID 30.00 0.00 0.00", s.books(order), when)
		require.Equal(t, paidEvents, s.events(order), when)
		require.Len(t, s.order(order).texts("payments"), 1, when)
	}
	require.Len(t, s.fake.Intents(), 3)
}

func TestRepeatedAndBadWebhooks(t *testing.T) {
	s := newStripeShop(t)
	order, intent := s.started()
	declined, paid := s.fake.Decline(intent), s.fake.Pay(intent)

	require.Equal(t, http.StatusBadRequest, s.post(paid.BadlySigned()))
	require.Equal(t, http.StatusBadRequest, s.post(paid.Stale()))
	require.Equal(t, "AWAITING_PAYMENT", s.order(order).text("status"))

	s.deliver(paid, paid.WithNewID(), declined)
	require.Equal(t, paidEvents, s.events(order))

	// Several rounds, since in the first the copies queue for new database connections and seldom meet.
	for range 8 {
		order, intent := s.started()
		paid := s.fake.Pay(intent)
		copies := race(20, func(int) answer { return answer{status: s.post(paid)} })
		require.Equal(t, map[int]int{http.StatusOK: 20}, tallyBy(copies, func(a answer) int { return a.status }))
		s.deliver(paid.WithNewID())
		require.Equal(t, "CONFIRMED PAID 30.00 0.00 0.00", s.books(order))
		require.Equal(t, paidEvents, s.events(order))
	}
}

func TestStartPaymentOpensOneIntent(t *testing.T) {
	s := newStripeShop(t)
	buyer, variant := s.guest(), s.variant("30", 10)
	order := buyer.buy(variant, 1)

	input := keyed(obj{"orderId": order})
	s.fake.Next(stripetest.CreateIntent).DropResponse()
	outage := s.fake.Every(stripetest.CreateIntent).Reject(http.StatusServiceUnavailable)
	require.True(t, buyer.mutate("startPayment", input, "").is("OUTCOME_UNKNOWN").Get("userErrors.0.retryable").Bool())
	outage.Release()
	secret := buyer.mutate("startPayment", input, "clientSecret").ok().text("clientSecret")
	tabs := race(8, func(int) answer { return buyer.startPayment(order) })
	require.Equal(t, map[string]int{secret: 8}, tallyBy(tabs, func(a answer) string { return a.text("clientSecret") }))
	require.Len(t, s.fake.Intents(), 1)

	// A transfer of part of the total replaces the intent with one for the rest.
	s.record(order, "10").ok()
	rest := s.fake.Intent(buyer.startPayment(order).ok().text("clientSecret"))
	require.EqualValues(t, 2000, rest.Amount)
	buyer.mutate("cancelOrder", obj{"orderId": order}, "").ok()
	s.reconcile()
	require.Equal(t, []string{"canceled", "canceled"}, []string{s.fake.Intent(secret).Status, s.fake.Intent(rest.ID).Status})
	require.Equal(t, "CANCELLED PARTIALLY_PAID 10.00 0.00 10.00", s.books(order))

	tiny := keyed(obj{"orderId": buyer.buy(s.variant("0.10", 1), 1)})
	for range 2 {
		require.Contains(t, buyer.mutate("startPayment", tiny, "").is("PAYMENT_REFUSED").text("userErrors.0.message"), "minimum")
	}
}

func TestWrongMoneyPaysNothingAndIsNotLost(t *testing.T) {
	s := newStripeShop(t)
	short, shortIntent := s.started()
	over, overIntent := s.started()
	foreign, foreignIntent := s.started()
	twice, twiceIntent := s.started()
	twicePaid := s.fake.Pay(twiceIntent)
	s.record(twice, "30").ok()

	s.deliver(s.fake.PayWith(shortIntent, 2000, "usd"), s.fake.PayWith(overIntent, 3500, "usd"), s.fake.PayWith(foreignIntent, 3000, "eur"), twicePaid)
	s.reconcile()

	require.Equal(t, "AWAITING_PAYMENT PARTIALLY_PAID 20.00 0.00 0.00", s.books(short))
	require.Equal(t, "CONFIRMED PAID 35.00 5.00 0.00", s.books(over))
	require.Equal(t, "CONFIRMED PAID 60.00 30.00 0.00", s.books(twice))
	require.Equal(t, "AWAITING_PAYMENT UNPAID 0.00 0.00 0.00", s.books(foreign))
	require.Equal(t, "30.00 EUR", s.order(foreign).text("refunds.0.foreignAmount"))
	s.endWindow(short)
	s.awaitStatus(short, "EXPIRED")
	s.reconcile()
	for intent, cents := range map[string]int64{shortIntent: 2000, overIntent: 500, foreignIntent: 3000, twiceIntent: 3000} {
		require.Equal(t, cents, s.fake.Refunded(intent))
	}

	metadata := s.fake.Intent(overIntent).Metadata
	copied := s.fake.Pay(s.fake.AddIntent(700, "usd", metadata).ID)
	unknown := s.fake.Pay(s.fake.AddIntent(800, "usd", map[string]string{"oncecart_shop": metadata["oncecart_shop"], "oncecart_payment": "payment_99900001"}).ID)
	anothers := s.fake.Pay(s.fake.AddIntent(900, "usd", nil).ID)
	s.deliver(copied, unknown, unknown.WithNewID(), anothers, s.fake.RefundInDashboard(anothers.ObjectID, 100))
	require.Equal(t, []string{"8.00", "7.00"}, s.staff.query(`{ strayPayments { nodes { amount { amount } } } }`).ok().texts("nodes.#.amount.amount"))
	require.Equal(t, "CONFIRMED PAID 35.00 5.00 0.00", s.books(over))
}

func TestOrderWaitsForABankDebit(t *testing.T) {
	s := newStripeShop(t)
	order, intent := s.started()

	s.deliver(s.fake.Process(intent))
	require.Greater(t, time.Until(s.order(order).Get("expiresAt").Time()), 14*24*time.Hour)
	s.deliver(s.fake.Decline(intent))
	require.Less(t, time.Until(s.order(order).Get("expiresAt").Time()), time.Hour)

	s.fake.Pay(intent) // and the webhook is lost
	s.reconcile()
	require.Equal(t, []string{"order.placed", "payment.processing", "payment.failed", "payment.succeeded", "order.paid"}, s.events(order))
}

func TestOrderWaitsForItsSecondBankDebit(t *testing.T) {
	s := newStripeShop(t)
	order, first := s.started()
	s.deliver(s.fake.Process(first))
	s.record(order, "10").ok()
	s.deliver(s.fake.Process(s.staff.startPayment(order).ok().text("clientSecret")), s.fake.Decline(first))

	require.Greater(t, time.Until(s.order(order).Get("expiresAt").Time()), 14*24*time.Hour)
}

func TestMoneyForAnExpiredOrderGoesBack(t *testing.T) {
	s := newStripeShop(t)
	first, variant := s.guest(), s.variant("30", 1)
	expired := first.buy(variant, 1)
	paid := s.fake.Pay(first.startPayment(expired).ok().text("clientSecret"))
	s.exec("WITH late AS (UPDATE payments SET due_at = now() + '1h') UPDATE orders SET expires_at = now()")
	s.awaitStatus(expired, "EXPIRED")
	second := s.guest().buy(variant, 1)

	s.deliver(paid)
	s.reconcile()

	require.Equal(t, "EXPIRED REFUNDED 30.00 30.00 0.00", s.books(expired))
	require.EqualValues(t, 3000, s.fake.Refunded(paid.ObjectID))
	require.Equal(t, "AWAITING_PAYMENT", s.order(second).text("status"))
	require.Equal(t, 0, s.stock(variant))
}

func TestOrdersPaidAsTheyExpire(t *testing.T) {
	const count = 200
	s := newStripeShop(t)
	buyers, variant := s.guests(count), s.variant("30", count)
	orders, payments := make([]string, count), make([]stripetest.Event, count)
	for i, started := range race(count, func(i int) answer {
		orders[i] = buyers[i].place(orderOf(line(variant, 1))).text("order.id")
		return buyers[i].startPayment(orders[i])
	}) {
		payments[i] = s.fake.Pay(started.ok().text("clientSecret"))
	}

	// The first orders to expire set the webhooks off, while the next sweep is on its way to the rest.
	s.exec("UPDATE orders SET expires_at = now() + CASE WHEN id % 4 = 0 THEN '0s' ELSE '1s' END::interval WHERE status = 'AWAITING_PAYMENT'")
	eventually(t, "a sweep has run", func() bool { return s.count("orders WHERE status <> 'AWAITING_PAYMENT'") > 0 })
	race(count, func(i int) answer {
		for tries := 0; s.post(payments[i]) != http.StatusOK && tries < 20; tries++ { // as Stripe would
		}
		return answer{}
	})
	s.reconcile()

	expired := s.count("orders WHERE status = 'EXPIRED' AND paid = 3000 AND refunded = 3000")
	require.Equal(t, count-expired, s.count("orders WHERE status = 'CONFIRMED' AND paid = 3000 AND refunded = 0"))
	require.Equal(t, expired, s.stock(variant))
	for i, order := range orders {
		require.Equal(t, 1, s.count("orders WHERE id = $1 AND refunded = $2", row(order), s.fake.Refunded(payments[i].ObjectID)), order)
	}
}

func TestSlowProviderAndACrash(t *testing.T) {
	const count = 100
	s := newStripeShop(t)
	buyers, variant, code := s.guests(count), s.variant("30", count+1), s.coupon(obj{"amountOff": "5"})

	// Every buyer is inside a provider call at once, so none waits behind another's.
	slow := s.fake.Every(stripetest.CreateIntent).HoldResponse()
	orders := race(count, func(i int) answer { return buyers[i].redeem(code, variant) })
	var calls sync.WaitGroup
	for i, buyer := range buyers {
		order := orders[i].ok().text("order.id")
		calls.Go(func() { buyer.startPayment(order) })
	}
	eventually(t, "every call has reached the provider", func() bool { return len(s.fake.Intents()) == count })
	s.guest().redeem(code, variant).ok()

	for _, intent := range s.fake.Intents() {
		s.fake.Pay(intent.ID)
	}
	s.server.stop(syscall.SIGKILL)
	calls.Wait()
	slow.Release()
	s.use(s.start())
	s.staff.mutate("cancelOrder", obj{"orderId": "order_1"}, "").ok()

	s.reconcile() // and no webhook ever comes
	require.Equal(t, count-1, s.count("orders WHERE status = 'CONFIRMED' AND paid = 2500 AND refunded = 0"))
	require.Equal(t, "CANCELLED REFUNDED 25.00 25.00 0.00", s.books("order_1"))
	require.Len(t, s.fake.Intents(), count)
	require.Len(t, slices.DeleteFunc(s.fake.Intents(), func(i stripetest.Intent) bool { return s.fake.Refunded(i.ID) == 0 }), 1)
}
