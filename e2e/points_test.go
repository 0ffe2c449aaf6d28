package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func init() {
	specimens["adjustPoints"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"customerId": s.customer().viewerID(), "delta": 5}, obj{"delta": 6}}
	}
}

func (s *shop) givePoints(customer client, delta int) answer {
	return s.staff.insist("adjustPoints", obj{"customerId": customer.viewerID(), "delta": delta}, "")
}

func (c client) balance() int { return c.query("{ viewer { points } }").int("points") }

func spending(points int, variant string) obj {
	return with(orderOf(line(variant, 1)), obj{"pointsToSpend": points})
}

func TestPointsAreNeverOverspent(t *testing.T) {
	s := newShop(t)
	servers, buyer, variant := []*server{s.server, s.start()}, s.customer(), s.variant("5", 100)
	s.givePoints(buyer, 1000).ok()

	spends := race(16, func(i int) answer {
		if i%4 == 3 {
			return s.givePoints(buyer, -300)
		}
		return buyer.via(servers[i%2]).place(spending(300, variant))
	})
	require.Equal(t, map[string]int{"OK": 3, "INSUFFICIENT_POINTS": 13}, tally(spends))
	require.Equal(t, 100, buyer.balance())
	s.guest().place(spending(1, variant)).is("INSUFFICIENT_POINTS").at("pointsToSpend")

	s.auditCatches(corruption{"equals its ledger", "UPDATE point_balances SET points = 101", "UPDATE point_balances SET points = 100"})
}

func TestSpentPointsComeBackWithACancellation(t *testing.T) {
	s := newShop(t)
	buyer, variant := s.customer(), s.variant("5", 100)
	s.shippingMethod(obj{"name": "Post", "price": "2"})
	s.givePoints(buyer, 1000).ok()

	order := buyer.place(spending(800, variant)).ok()
	require.Equal(t, "2.00", order.text("order.total.amount"))
	require.Equal(t, 500, buyer.balance(), "no more are spent than the goods cost")
	buyer.mutate("cancelOrder", obj{"orderId": order.text("order.id")}, "").ok()

	ledger := buyer.query("{ viewer { pointEntries { nodes { reason balance } } } }")
	require.Equal(t, []string{"RETURNED", "SPENT", "ADJUSTED"}, ledger.texts("pointEntries.nodes.#.reason"))
	require.Equal(t, []string{"1000", "500", "1000"}, ledger.texts("pointEntries.nodes.#.balance"))
}

func TestSpendsAreThrottledAcrossServersAndReplaysAreNot(t *testing.T) {
	s := newShop(t, "ONCECART_RATE_LIMIT=on")
	second, buyer, variant := s.start(), s.customer(), s.variant("5", 100)
	s.givePoints(buyer, 1000).ok()

	// On a slow machine a second can pass between two requests, so try until two fall within one.
	eventually(t, "a spend is throttled", func() bool {
		first := spending(1, variant)
		if buyer.mutate("placeOrder", first, "").code() != "OK" {
			return false
		}
		require.True(t, buyer.via(second).mutate("placeOrder", first, "").ok().replayed())
		return buyer.via(second).mutate("placeOrder", spending(1, variant), "").code() == "RATE_LIMITED"
	})
}
