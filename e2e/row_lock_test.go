package e2e

import (
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// A crowd of like requests seldom shows that a lock is missing. Two payments, refunds or parcels want the same position
// in their order, so its primary key has the loser run again; and orders of one variant take turns at that variant's lock.
// So each case here has two writes that share nothing but the row, in the one sequence that would lose an update.

// overtake stops first between its reads and its update of a table. It lets it go on once second has finished, or has
// waited for a row of that table and is probing it.
func overtake(table string, taps []*wiretap, first, second func()) {
	update := regexp.MustCompile(`UPDATE "?` + table + `\b`)
	stopped, proceed := make(chan struct{}), make(chan struct{})
	letGo := sync.OnceFunc(func() { close(proceed) })
	var caught atomic.Bool
	for _, tap := range taps {
		defer tap.off()
		tap.on(func(sql, _ string) verdict {
			if update.MatchString(sql) && caught.CompareAndSwap(false, true) {
				close(stopped)
				<-proceed
			} else if caught.Load() && strings.Contains(sql, "FROM "+table+" ") && strings.Contains(sql, "SKIP LOCKED") {
				letGo()
			}
			return pass
		})
	}
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		first()
	}()
	select {
	case <-stopped:
	case <-finished: // it updated nothing, which the caller's assertions will show
	}
	second()
	letGo()
	<-finished
}

func TestWritesOfOneOrderTakeTurns(t *testing.T) {
	s := newStoppedShop(t).withStripe()
	server, tap := s.startTapped()
	s.use(server)
	taps := []*wiretap{tap}

	t.Run("a payment and a cancellation", func(t *testing.T) {
		s := s.in(t)
		buyer, variant := s.guest(), s.variant("10", 1)
		order := buyer.buy(variant, 1)
		var cancelled answer
		overtake("orders", taps, func() { s.record(order, "10") }, func() { cancelled = buyer.insist("cancelOrder", obj{"orderId": order}, "") })
		cancelled.is("INVALID_STATE")
		require.Equal(t, "CONFIRMED PAID 10.00 0.00 0.00", s.books(order))
		require.Equal(t, 0, s.stock(variant))
	})
	t.Run("expiry and a payment", func(t *testing.T) {
		s := s.in(t)
		variant := s.variant("10", 1)
		order := s.guest().buy(variant, 1)
		overtake("orders", taps, func() { s.endWindow(order); s.awaitStatus(order, "EXPIRED") }, func() { s.record(order, "10") })
		require.Equal(t, "EXPIRED PAID 10.00 0.00 10.00", s.books(order))
		require.Equal(t, 1, s.stock(variant))
	})
	t.Run("a refund and a parcel of one unit", func(t *testing.T) {
		s := s.in(t)
		order, _ := s.paidOrder(1)
		unit := obj{"lines": s.units(order, 0, 1)}
		var sent answer
		overtake("orders", taps, func() { s.refund(order, unit) }, func() { sent = s.fulfill(order, unit) })
		sent.is("INVALID_STATE")
		require.Equal(t, "CONFIRMED REFUNDED 10.00 10.00 0.00", s.books(order))
	})
	t.Run("two copies of a webhook", func(t *testing.T) {
		s := stripeShop{s.in(t), s.fake}
		order, intent := s.started()
		paid := s.fake.Pay(intent)
		overtake("orders", taps, func() { s.post(paid) }, func() { s.deliver(paid) })
		require.Equal(t, paidEvents, s.events(order))
	})
}

func TestUsesOfOneCouponTakeTurns(t *testing.T) {
	s := newStoppedShop(t)
	one, tapOne := s.startTapped()
	other, tapOther := s.startTapped() // on one server they would share a batch, or follow each other
	s.use(one)
	code, buyers := s.coupon(obj{"amountOff": "5", "totalLimit": 1}), s.guests(2)
	mug, jug := s.variant("50", 1), s.variant("50", 1)

	var first, second answer
	overtake("coupons", []*wiretap{tapOne, tapOther},
		func() { first = buyers[0].redeem(code, mug) },
		func() { second = buyers[1].via(other).redeem(code, jug) })

	first.ok()
	second.is("COUPON_EXHAUSTED")
}
