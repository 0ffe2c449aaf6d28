package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func init() {
	specimens["updateRemark"] = func(s *shop) specimen {
		buyer := s.guest()
		return specimen{buyer, obj{"orderId": buyer.buy(s.variant("5", 1), 1), "remark": "one", "expectedVersion": 1}, obj{"remark": "two"}}
	}
	specimens["cancelOrder"] = func(s *shop) specimen {
		buyer := s.guest()
		return specimen{buyer, obj{"orderId": buyer.buy(s.variant("5", 1), 1)}, obj{"orderId": "order_999999"}}
	}
}

func TestUpdateRemarkHasOneWinnerPerVersion(t *testing.T) {
	s := newShop(t)
	buyer := s.guest()
	order := buyer.buy(s.variant("5", 1), 1)

	answers := race(20, func(i int) answer {
		return buyer.insist("updateRemark", obj{"orderId": order, "remark": fmt.Sprint("edit ", i), "expectedVersion": 1}, orderFields)
	})

	require.Equal(t, map[string]int{"OK": 1, "VERSION_CONFLICT": 19}, tally(answers))
	winner := slices.IndexFunc(answers, func(a answer) bool { return a.code() == "OK" })
	for _, answer := range answers {
		require.Equal(t, fmt.Sprint("edit ", winner), answer.text("order.remark"), "losers get the current order")
		require.Equal(t, 2, answer.int("order.version"))
	}
	require.Equal(t, []string{"order.placed", "order.updated"}, s.events(order))
}

func TestCancelOrderReturnsStockOnce(t *testing.T) {
	s := newShop(t)
	buyer, variant := s.guest(), s.variant("5", 10)
	order := buyer.place(orderOf(line(variant, 3), line(variant, 1))).ok().text("order.id")

	answers := race(20, func(int) answer { return buyer.insist("cancelOrder", obj{"orderId": order}, orderFields) })

	require.Equal(t, map[string]int{"OK": 1, "INVALID_STATE": 19}, tally(answers))
	require.Equal(t, 10, s.stock(variant))
	require.Equal(t, []string{"order.placed", "order.cancelled"}, s.events(order))
}

func TestOrdersAreTheirOwnersAlone(t *testing.T) {
	s := newShop(t)
	owner, stranger := s.customer(), s.customer()
	order := owner.buy(s.variant("5", 1), 1)
	own := owner.node(order, "... on Order { accessToken number lines { id } }").ok()

	for _, id := range []string{order, own.text("lines.0.id"), owner.viewerID()} {
		require.Equal(t, "null", stranger.node(id, "").ok().Raw, id)
		require.Equal(t, "null", s.anonymous.node(id, "").ok().Raw, id)
		require.Equal(t, id, owner.node(id, "").ok().text("id"))
		require.Equal(t, id, s.staff.node(id, "").ok().text("id"))
	}
	open := func(c client, token any) answer {
		return c.query(`query($id: ID!, $token: String) { order(id: $id, accessToken: $token) { id } }`, obj{"id": order, "token": token})
	}
	require.Equal(t, "null", open(stranger, nil).ok().Raw)
	require.Equal(t, "null", open(s.anonymous, own.text("number")).ok().Raw)
	open(s.anonymous, nil).is("UNAUTHENTICATED")
	require.Equal(t, order, open(s.anonymous, own.text("accessToken")).ok().text("id"))
	require.Empty(t, stranger.query("{ orders { nodes { id } } }").ok().texts("nodes"))

	for name, input := range map[string]obj{"cancelOrder": {}, "updateRemark": {"remark": "mine", "expectedVersion": 1}} {
		require.Equal(t, "null", stranger.mutate(name, with(input, obj{"orderId": order}), orderFields).is("NOT_FOUND").Get("order").Raw)
	}
	require.Equal(t, []string{"order.placed"}, s.events(order))
}

func TestOrdersPageNewestFirstWhileOthersArrive(t *testing.T) {
	s := newShop(t)
	buyer, variant := s.guest(), s.variant("5", 100)
	var placed, listed []string
	for range 5 {
		placed = append(placed, buyer.buy(variant, 1))
	}

	for after, more := any(nil), true; more; {
		page := buyer.query(`query($after: String) { orders(first: 2, after: $after) { edges { node { id } } pageInfo { hasNextPage endCursor } } }`,
			obj{"after": after}).ok()
		listed = append(listed, page.texts("edges.#.node.id")...)
		after, more = page.text("pageInfo.endCursor"), page.Get("pageInfo.hasNextPage").Bool()
		buyer.buy(variant, 1)
	}

	slices.Reverse(placed)
	require.Equal(t, placed, listed)
	buyer.query(`{ orders(after: "nonsense") { nodes { id } } }`).is("INVALID_INPUT")
}
