package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func init() {
	specimens["createFlashSale"] = func(s *shop) specimen { return specimen{s.staff, saleOf(s.variant("5", 1)), obj{"quantity": 7}} }
	specimens["endFlashSale"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"flashSaleId": s.sale(s.variant("5", 1), nil)}, obj{"flashSaleId": "flashSale_999"}}
	}
}

func saleOf(variant string) obj {
	return obj{"variantId": variant, "price": "1", "quantity": 5, "startsAt": time.Now().Add(-time.Minute), "endsAt": time.Now().Add(time.Hour)}
}

// sale starts a sale of 5 units at 1.00, unless terms say otherwise, and returns its id.
func (s *shop) sale(variant string, terms obj) string {
	s.t.Helper()
	return s.staff.mutate("createFlashSale", with(saleOf(variant), terms), "flashSale { id }").ok().text("flashSale.id")
}

func (c client) offer(variant string) answer {
	return c.node(variant, "... on Variant { availableForSale quantityAvailable flashSale { id remaining } }").ok()
}

func TestSaleIsNeverExceeded(t *testing.T) {
	s := newShop(t)
	servers, customers, variant := []*server{s.server, s.start()}, s.customers(30), s.variant("50", 100)
	sale := s.sale(variant, obj{"quantity": 20, "perCustomerLimit": 1})

	orders := race(120, func(i int) answer { return customers[i/4].via(servers[i%2]).place(orderOf(line(variant, 1))) })
	require.Equal(t, map[string]int{"1.00": 20, "": 100}, tallyBy(orders, func(a answer) string { return a.text("order.total.amount") }))
	require.Equal(t, 20, s.count("(SELECT DISTINCT owner_id FROM orders) AS winners"))
	require.Equal(t, 100, tally(orders)["OUT_OF_STOCK"]+tally(orders)["PURCHASE_LIMIT_REACHED"])

	soldOut := s.anonymous.offer(variant)
	require.Equal(t, []string{"false", "0"}, []string{soldOut.text("availableForSale"), soldOut.text("quantityAvailable")})
	require.Empty(t, s.staff.query(`{ products(filter: {available: true}) { nodes { id } } }`).ok().texts("nodes.#.id"))

	for i, order := range orders {
		if winner := customers[i/4]; order.code() == "OK" {
			winner.mutate("cancelOrder", obj{"orderId": order.text("order.id")}, "").ok()
			require.Equal(t, 1, s.staff.offer(variant).int("flashSale.remaining"))
			s.guest().place(orderOf(line(variant, 1))).is("PURCHASE_LIMIT_REACHED")
			winner.buy(variant, 1)
			break
		}
	}
	s.auditCatches(corruption{"flash sale has sold", "UPDATE flash_sales SET sold = 19", "UPDATE flash_sales SET sold = 20"})

	s.staff.mutate("endFlashSale", obj{"flashSaleId": sale}, "").ok()
	require.Equal(t, "50.00", s.guest().place(orderOf(line(variant, 1))).ok().text("order.total.amount"))
}

func TestSaleWindow(t *testing.T) {
	s := newShop(t)
	buyer, variant := s.guest(), s.variant("50", 4)
	coming := s.sale(variant, obj{"startsAt": time.Now().Add(30 * time.Minute)})

	require.Equal(t, coming, s.anonymous.offer(variant).text("flashSale.id"))
	require.Equal(t, "50.00", buyer.place(orderOf(line(variant, 1))).ok().text("order.total.amount"))
	s.staff.mutate("createFlashSale", saleOf(variant), "").is("INVALID_STATE")
	s.staff.mutate("createFlashSale", with(saleOf(variant), obj{"endsAt": time.Now().Add(-time.Second)}), "").is("INVALID_INPUT").at("endsAt")

	s.staff.mutate("endFlashSale", obj{"flashSaleId": coming}, "").ok()
	require.Empty(t, s.anonymous.offer(variant).text("flashSale.id"))
	running := s.sale(variant, nil)
	buyer.place(orderOf(line(variant, 2), line(variant, 2))).is("OUT_OF_STOCK").at("lines", "1", "quantity")
	require.Equal(t, "3.00", buyer.place(orderOf(line(variant, 3))).ok().text("order.total.amount"))
	require.Equal(t, []string{running, coming}, s.staff.query(`{ flashSales { nodes { id variant { id } } } }`).texts("nodes.#.id"))
}

func TestHeldSaleOrCouponDelaysOnlyItsOwnBuyers(t *testing.T) {
	s := newShop(t)
	buyer, onSale, plain, code := s.guest(), s.variant("50", 100), s.variant("50", 100), s.coupon(obj{"amountOff": "1"})
	s.sale(onSale, nil)
	s.hold("SELECT FROM flash_sales, coupons FOR UPDATE")

	inputs := []obj{orderOf(line(onSale, 1)), with(orderOf(line(plain, 1)), obj{"couponCode": code})}
	orders := race(22, func(i int) answer {
		if i < len(inputs) {
			return buyer.mutate("placeOrder", inputs[i], "")
		}
		return buyer.mutate("placeOrder", orderOf(line(plain, 1)), "")
	})
	require.Equal(t, map[string]int{"BUSY": 2}, tally(orders[:2]))
	require.Equal(t, map[string]int{"OK": 20}, tally(orders[2:]))
}
