package models

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyAnOrderThatAwaitsStaffIsMailedAtPlacing(t *testing.T) {
	placed, paid := OrderMailJob{EventType: mailPlaced}, OrderMailJob{EventType: mailPaid}
	order := func(status OrderStatus, method *PaymentMethod) *Order {
		return &Order{Email: "buyer@example.com", Status: status, PaymentMethod: method}
	}
	assert.True(t, placed.WantedFor(order(OrderStatusAwaitingPayment, nil)))
	assert.True(t, placed.WantedFor(order(OrderStatusAwaitingPayment, new(PaymentMethodManual))))
	assert.False(t, placed.WantedFor(order(OrderStatusAwaitingPayment, new(PaymentMethodStripe))))
	assert.False(t, placed.WantedFor(order(OrderStatusCancelled, nil)))
	assert.True(t, paid.WantedFor(order(OrderStatusConfirmed, new(PaymentMethodStripe))))
	assert.False(t, paid.WantedFor(&Order{Status: OrderStatusCompleted}), "its buyer was erased")
}

func TestReceiptAddsUp(t *testing.T) {
	order := &Order{Lines: []*OrderLine{{Title: "Mug", Quantity: 2, UnitPrice: 600}}}
	yen := Currency{Code: "JPY"}

	order.Totals = Totals{Subtotal: 1200, Discount: 200, Shipping: 100, Tax: 110, Total: 1210}
	assert.Equal(t, "\n2 x Mug: 1200 JPY\n\nDiscount: -200 JPY\nShipping: 100 JPY\nTax: 110 JPY\nTotal: 1210 JPY\n", order.receipt(yen))
	order.Totals = Totals{Subtotal: 1200, Tax: 200, Total: 1200, TaxIncluded: true}
	assert.Equal(t, "\n2 x Mug: 1200 JPY\n\nTotal: 1200 JPY\nOf which tax: 200 JPY\n", order.receipt(yen))
}
