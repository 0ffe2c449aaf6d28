package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func init() {
	specimens["placeOrder"] = func(s *shop) specimen {
		return specimen{s.guest(), orderOf(line(s.variant("5", 10), 1)), obj{"remark": "other"}}
	}
}

func TestPlaceOrderTakesAllLinesOrNone(t *testing.T) {
	s := newShop(t)
	buyer, mug, pot := s.guest(), s.variant("19.99", 5), s.variant("0.50", 1)
	ebook := s.variant("3", 0, obj{"stock": nil, "requiresShipping": false})

	buyer.place(orderOf(line(mug, 2), line(pot, 2))).is("OUT_OF_STOCK").at("lines", "1", "quantity")
	buyer.place(orderOf(line(mug, 3), line(mug, 3))).is("OUT_OF_STOCK").at("lines", "1", "quantity")
	buyer.place(orderOf(line(mug, 1), line("variant_999999", 1))).is("NOT_FOUND").at("lines", "1", "variantId")
	buyer.place(with(orderOf(line(mug, 1)), obj{"shippingAddress": nil})).is("INVALID_INPUT").at("shippingAddress")
	require.Equal(t, 5, s.stock(mug))

	placed := buyer.place(orderOf(line(mug, 2), line(pot, 1), line(ebook, 100))).ok()
	require.Equal(t, "340.48", placed.text("order.total.amount"))
	require.Equal(t, "AWAITING_PAYMENT", placed.text("order.status"))
	require.Equal(t, []int{3, 0}, []int{s.stock(mug), s.stock(pot)})
	require.Equal(t, []string{"order.placed"}, s.events(placed.text("order.id")))
	require.Equal(t, []string{"stock.depleted"}, s.events(pot))

	buyer.place(with(orderOf(line(ebook, 1)), obj{"shippingAddress": nil})).ok()
}

func TestRefusalsAndReplaysUseUpNoOrderNumbers(t *testing.T) {
	s := newShop(t)
	buyer, variant := s.guest(), s.variant("5", 2)
	place := func(key string, quantity int) answer {
		return buyer.mutate("placeOrder", with(orderOf(line(variant, quantity)), obj{"clientMutationId": key}), "order { number }")
	}

	require.Equal(t, "1001", place("first-order", 1).ok().text("order.number"))
	require.Equal(t, "1001", place("first-order", 1).ok().text("order.number"))
	place("too-many", 2).is("OUT_OF_STOCK")
	require.Equal(t, "1002", place("second-order", 1).ok().text("order.number"))
}

func TestOrderIsASnapshot(t *testing.T) {
	s := newShop(t)
	buyer, variant := s.guest(), s.variant("10", 5, obj{"title": "Blue", "sku": "MUG-B"})
	order := buyer.buy(variant, 2)
	product := s.staff.node(variant, "... on Variant { product { id } }").text("product.id")

	s.staff.mutate("updateVariant", obj{"variantId": variant, "expectedVersion": 1, "price": "99"}, "").ok()
	s.staff.mutate("updateProduct", obj{"productId": product, "expectedVersion": 1, "title": "Cup", "status": "ARCHIVED"}, "").ok()

	require.JSONEq(t, `[{"title": "Mug - Blue", "sku": "MUG-B", "unitPrice": {"amount": "10.00"}, "variant": null}]`,
		buyer.node(order, "... on Order { lines { title sku unitPrice { amount } variant { id } } }").ok().Get("lines").Raw)
	buyer.place(orderOf(line(variant, 1))).is("NOT_FOUND")
}

// Case 1.
func TestFortyBuyersRaceForFiveUnits(t *testing.T) {
	s := newShop(t)
	both, buyers, variant := []*server{s.server, s.start()}, s.guests(40), s.variant("5", 5)

	answers := race(40, func(i int) answer { return buyers[i].via(both[i%2]).place(orderOf(line(variant, 1))) })

	require.Equal(t, map[string]int{"OK": 5, "OUT_OF_STOCK": 35}, tally(answers))
	require.Equal(t, 0, s.stock(variant))
}

func TestTwoThousandBuyersRaceForAHundredUnits(t *testing.T) {
	s := newShop(t)
	both, buyers := []*server{s.server, s.start()}, s.guests(2000)

	for _, policy := range []string{"ADAPTIVE", "OPTIMISTIC", "PESSIMISTIC"} {
		variant := s.variant("5", 100, obj{"stockPolicy": policy})
		answers := race(2000, func(i int) answer { return buyers[i].via(both[i%2]).place(orderOf(line(variant, 1))) })

		require.Equal(t, map[string]int{"OK": 100, "OUT_OF_STOCK": 1900}, tally(answers), policy)
		require.Equal(t, 100, s.count("order_lines WHERE variant_id = $1", row(variant)), policy)
		require.Equal(t, 0, s.stock(variant), policy)
	}
}

func TestTwoHundredCopiesMakeOneOrder(t *testing.T) {
	s := newShop(t)
	both, buyer, variant := []*server{s.server, s.start()}, s.guest(), s.variant("5", 500)
	input := orderOf(line(variant, 1))

	answers := race(200, func(i int) answer { return buyer.via(both[i%2]).place(input) })

	require.Equal(t, map[string]int{"order_1": 200}, tallyBy(answers, func(a answer) string { return a.text("order.id") }))
	require.Equal(t, map[bool]int{false: 1, true: 199}, tallyBy(answers, answer.replayed))
	require.Equal(t, 499, s.stock(variant))
}

func TestOrdersInOppositeLineOrderAllSucceed(t *testing.T) {
	s := newShop(t)
	both, buyer, a, b := []*server{s.server, s.start()}, s.guest(), s.variant("1", 200), s.variant("2", 200)

	answers := race(200, func(i int) answer {
		return buyer.via(both[i%2]).place([]obj{orderOf(line(a, 1), line(b, 1)), orderOf(line(b, 1), line(a, 1))}[i%2])
	})

	require.Equal(t, map[string]int{"OK": 200}, tally(answers))
	require.Equal(t, []int{0, 0}, []int{s.stock(a), s.stock(b)})
}

func TestOptimisticDecisionIsMadeAgainAfterAConflict(t *testing.T) {
	s := newShop(t)
	slow, tap := s.startTapped()
	buyer, variant := s.guest(), s.variant("5", 1, obj{"stockPolicy": "OPTIMISTIC"})
	// The rival buys the last unit after the slow server has decided, and before it locks.
	tap.on(func(sql, _ string) verdict {
		if strings.Contains(sql, "FROM variants WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE") {
			tap.off()
			buyer.place(orderOf(line(variant, 1)))
		}
		return pass
	})

	buyer.via(slow).place(orderOf(line(variant, 1))).is("OUT_OF_STOCK")
	require.Equal(t, 1, s.count("orders"))
}

func TestStockPolicyDecidesWhenTheLockIsTaken(t *testing.T) {
	s := newStoppedShop(t)
	server, tap := s.startTapped()
	s.use(server)
	buyer := s.guest()

	for policy, locks := range map[string]int{"ADAPTIVE": 0, "OPTIMISTIC": 0, "PESSIMISTIC": 1} {
		soldOut := s.variant("5", 0, obj{"stockPolicy": policy})
		require.Len(t, tap.during(func() { buyer.place(orderOf(line(soldOut, 1))).is("OUT_OF_STOCK") }, "variants WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE"), locks, policy)
	}
}

func TestHeldRowDelaysOnlyItsOwnBuyers(t *testing.T) {
	s := newShop(t)
	buyer, blockedBuyer := s.guest(), s.guest()
	held, free := s.variant("5", 100), s.variant("5", 100)
	releaseVariant := s.hold("SELECT FROM variants WHERE id = $1 FOR UPDATE", row(held))
	releaseBuyer := s.hold("SELECT FROM customers WHERE id = $1 FOR UPDATE", row(blockedBuyer.viewerID()))
	blocked := orderOf(line(held, 1))

	answers := race(90, func(i int) answer {
		switch i % 3 {
		case 0:
			return buyer.mutate("placeOrder", orderOf(line(free, 1), line(held, 1)), "")
		case 1:
			return blockedBuyer.mutate("placeOrder", orderOf(line(free, 1)), "")
		default:
			return buyer.mutate("placeOrder", orderOf(line(free, 1)), "")
		}
	})
	for i, answer := range answers {
		answer.is([]string{"BUSY", "BUSY", "OK"}[i%3])
	}
	buyer.mutate("placeOrder", blocked, "").is("BUSY")

	releaseVariant()
	releaseBuyer()
	require.False(t, buyer.place(blocked).ok().replayed(), "BUSY is not stored")
	require.Equal(t, []int{99, 70}, []int{s.stock(held), s.stock(free)})
}

func TestOneBadRowFailsOnlyItsOwnRequest(t *testing.T) {
	s := newShop(t)
	s.server.faulty = true
	buyer, variant := s.guest(), s.variant("5", 100)
	s.exec("ALTER TABLE orders ADD CONSTRAINT secret_rule CHECK (remark IS DISTINCT FROM 'poison')")

	answers := race(100, func(i int) answer {
		if i%25 == 7 {
			return buyer.place(with(orderOf(line(variant, 1)), obj{"remark": "poison"}))
		}
		return buyer.place(orderOf(line(variant, 1)))
	})

	require.Equal(t, map[string]int{"OK": 96, "INTERNAL": 4}, tally(answers))
	require.NotContains(t, answers[7].body.Raw, "secret_rule")
	s.server.awaitOutput(answers[7].body.Get("errors.0.extensions.traceId").String())
	require.Equal(t, 4, s.stock(variant))
}

func TestOrderRequestTellsWhatBecameOfAKey(t *testing.T) {
	s := newShop(t)
	buyer, variant := s.guest(), s.variant("5", 1)
	won, lost := orderOf(line(variant, 1)), orderOf(line(variant, 1))
	order := buyer.place(won).ok().text("order.id")
	buyer.place(lost).is("OUT_OF_STOCK")
	ask := func(c client, input obj) answer {
		return c.query(`query($key: String!) { orderRequest(clientMutationId: $key) { id status order { id } userErrors { code } } }`,
			obj{"key": input["clientMutationId"]})
	}

	succeeded := ask(buyer, won).ok()
	require.Equal(t, []string{"SUCCEEDED", order}, []string{succeeded.text("status"), succeeded.text("order.id")})
	require.Equal(t, "FAILED", ask(buyer, lost).is("OUT_OF_STOCK").text("status"))
	require.Equal(t, "null", ask(buyer, orderOf()).ok().Raw)
	require.Equal(t, "null", ask(s.guest(), won).ok().Raw)
	require.Equal(t, succeeded.text("id"), buyer.node(succeeded.text("id"), "").text("id"))
}
