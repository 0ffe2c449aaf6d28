package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func init() {
	specimens["refundOrder"] = func(s *shop) specimen {
		order, _ := s.paidOrder(1)
		return specimen{s.staff, obj{"orderId": order, "amount": "1"}, obj{"amount": "2"}}
	}
	specimens["fulfillOrder"] = func(s *shop) specimen {
		order, _ := s.paidOrder(1)
		return specimen{s.staff, obj{"orderId": order}, obj{"trackingNumber": "other"}}
	}
}

func (s *shop) fulfill(order string, input obj) answer {
	return s.staff.insist("fulfillOrder", with(input, obj{"orderId": order}),
		"order { status fulfillmentStatus } fulfillment { id trackingNumber lines { quantity } }")
}

func TestRefundOrder(t *testing.T) {
	s := newShop(t)

	t.Run("racing refunds stop at what was paid", func(t *testing.T) {
		s := s.in(t)
		order, _ := s.paidOrder(3)
		require.Equal(t, map[string]int{"OK": 7, "REFUND_EXCEEDS_PAYMENT": 13}, tally(race(20, func(int) answer { return s.refund(order, obj{"amount": "4"}) })))
		s.refund(order, obj{"amount": "2"}).ok()
		require.Equal(t, "CONFIRMED REFUNDED 30.00 30.00 0.00", s.books(order))
	})
	t.Run("a restocked unit is not returned again by a cancel", func(t *testing.T) {
		s := s.in(t)
		order, variant := s.paidOrder(3)
		require.Equal(t, "10.00", s.refund(order, obj{"lines": s.units(order, 0, 1), "restock": true}).ok().text("refund.amount.amount"))
		require.Equal(t, 1, s.stock(variant))
		s.refund(order, obj{"lines": s.units(order, 0, 3)}).is("REFUND_EXCEEDS_PAYMENT").at("lines", "0", "quantity")

		s.staff.mutate("cancelOrder", obj{"orderId": order}, "").ok()
		require.Equal(t, 3, s.stock(variant))
		require.Equal(t, "CANCELLED PARTIALLY_REFUNDED 30.00 10.00 20.00", s.books(order))
		s.refund(order, obj{"lines": s.units(order, 0, 1), "restock": true}).is("INVALID_STATE")
		s.refund(order, obj{"amount": "20"}).ok()
		require.Equal(t, "CANCELLED REFUNDED 30.00 30.00 0.00", s.books(order))
	})
	t.Run("bad input", func(t *testing.T) {
		s := s.in(t)
		order, _ := s.paidOrder(3)
		other, _ := s.paidOrder(1)
		one := s.units(order, 0, 1)
		for _, input := range []obj{
			{}, {"amount": "0"}, {"amount": "1", "lines": one}, {"amount": "1", "restock": true},
			{"lines": []obj{}}, {"lines": s.units(order, 0, -1)}, {"lines": []obj{one[0], one[0]}},
		} {
			s.refund(order, input).is("INVALID_INPUT")
		}
		s.refund(other, obj{"lines": one}).is("NOT_FOUND").at("lines", "0", "orderLineId")
		s.refund(s.guest().buy(s.variant("1", 1), 1), obj{"amount": "1"}).is("REFUND_EXCEEDS_PAYMENT")
	})
}

func TestFulfillOrder(t *testing.T) {
	s := newShop(t)

	t.Run("in parts", func(t *testing.T) {
		s, buyer := s.in(t), s.guest()
		order := buyer.buy(s.variant("10", 3), 3)
		s.fulfill(order, obj{}).is("INVALID_STATE")
		s.record(order, "30").ok()
		buyer.mutate("cancelOrder", obj{"orderId": order}, "").is("INVALID_STATE")
		s.fulfill(order, obj{"trackingUrl": "javascript:alert(1)"}).is("INVALID_INPUT").at("trackingUrl")

		first := s.fulfill(order, obj{"lines": s.units(order, 0, 1), "trackingNumber": "1Z"}).ok()
		require.Equal(t, "PARTIALLY_FULFILLED", first.text("order.fulfillmentStatus"))
		require.Equal(t, "1Z", buyer.node(first.text("fulfillment.id"), "... on Fulfillment { trackingNumber }").text("trackingNumber"))
		s.staff.mutate("cancelOrder", obj{"orderId": order}, "").is("INVALID_STATE")
		s.fulfill(order, obj{"lines": s.units(order, 0, 3)}).is("INVALID_STATE").at("lines", "0", "quantity")

		rest := s.fulfill(order, obj{}).ok()
		require.Equal(t, 2, rest.int("fulfillment.lines.0.quantity"))
		require.Equal(t, "COMPLETED", rest.text("order.status"))
		require.Equal(t, []string{"order.placed", "payment.succeeded", "order.paid", "order.fulfilled", "order.fulfilled"}, s.events(order))
	})
	t.Run("racing parcels send each unit once", func(t *testing.T) {
		s := s.in(t)
		order, _ := s.paidOrder(3)
		one := obj{"lines": s.units(order, 0, 1)}
		require.Equal(t, map[string]int{"OK": 3, "INVALID_STATE": 7}, tally(race(10, func(int) answer { return s.fulfill(order, one) })))
	})
	t.Run("refunded units are not sent, unless they were returned ones", func(t *testing.T) {
		s := s.in(t)
		order, _ := s.paidOrder(2)
		one := s.units(order, 0, 1)
		s.refund(order, obj{"lines": one, "returned": true}).is("REFUND_EXCEEDS_PAYMENT")
		s.fulfill(order, obj{"lines": one}).ok()
		s.refund(order, obj{"lines": one, "returned": true}).ok()
		require.Equal(t, 1, s.order(order).int("lines.0.unfulfilledQuantity"))
		s.refund(order, obj{"lines": one}).ok()
		require.Equal(t, "COMPLETED REFUNDED 20.00 20.00 0.00", s.books(order))
	})
}
