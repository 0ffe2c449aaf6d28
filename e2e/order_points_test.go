package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPointsFollowPaymentsAndRefunds(t *testing.T) {
	s := newShop(t)
	buyer, variant := s.customer(), s.variant("10", 100)

	orders := []string{buyer.buy(variant, 4), buyer.buy(variant, 1), buyer.buy(variant, 1)}
	require.Equal(t, 0, buyer.balance())
	require.Equal(t, map[string]int{"OK": 3}, tally(race(3, func(i int) answer { return s.record(orders[i], []string{"40", "10", "15"}[i]) })))
	require.Equal(t, 60, buyer.balance(), "a surplus earns nothing")

	s.refund(orders[2], obj{"amount": "5"}).ok()
	s.refund(orders[0], obj{"lines": s.units(orders[0], 0, 1)}).ok()
	require.Equal(t, 50, buyer.balance())
	s.staff.mutate("cancelOrder", obj{"orderId": orders[1]}, "").ok()
	require.Equal(t, 40, buyer.balance())

	// Points that were spent are taken back all the same, and come back with the order that they were spent on.
	spent := buyer.place(spending(40, s.variant("0.40", 1))).ok()
	require.Equal(t, "CONFIRMED", spent.text("order.status"))
	s.refund(orders[0], obj{"amount": "30"}).ok()
	require.Equal(t, 1, s.count("point_balances WHERE points = -30"))
	s.refund(spent.text("order.id"), obj{"lines": s.units(spent.text("order.id"), 0, 1)}).ok()
	require.Equal(t, 10, buyer.balance())
}
