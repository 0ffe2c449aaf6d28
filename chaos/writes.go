package main

import (
	"fmt"
	"maps"

	"oncecart/models"
)

var address = object{"name": "A Shopper", "line1": "1 Main Street", "city": "Springfield", "region": "IL", "postalCode": "62701", "countryCode": "US"}

func dollars(cents int64) models.Decimal { return models.FormatDecimal(cents, 2) }

func (c *shopper) email() string { return fmt.Sprintf("shopper-%d@example.test", c.number) }

func lines(variant string, quantity int64) []object {
	return []object{{"variantId": variant, "quantity": quantity}}
}

// checkout is paid by bank transfer unless input says otherwise, and so does not expire during a run.
func (c *shopper) checkout(units int64, input object) write {
	all := object{"email": c.email(), "shippingAddress": address, "paymentMethod": "MANUAL"}
	maps.Copy(all, input)
	return write{mutation: "placeOrder", input: all, subject: "order", fields: "total { amount } lines { id }", amount: units}
}

func (c *shopper) order(variant string, quantity int64) write {
	return c.checkout(quantity, object{"lines": lines(variant, quantity)})
}

func (w write) with(field string, value any) write {
	w.input = maps.Clone(w.input)
	w.input[field] = value
	return w
}

// totalOf is in cents.
func totalOf(placed answer) int64 {
	cents, _ := models.Decimal(placed.text("order.total.amount")).Scaled(2) // a payment of 0 is refused, and so noticed
	return cents
}

func ofOrder(mutation string, placed answer) write {
	return write{mutation: mutation, input: object{"orderId": placed.text("order.id")}, subject: "order"}
}

func (w write) asStaff() write {
	w.byStaff = true
	return w
}

func (w write) forCents(cents int64) write {
	w.amount = cents
	return w.with("amount", dollars(cents))
}

func recordPayment(placed answer) write {
	return ofOrder("recordPayment", placed).asStaff().forCents(totalOf(placed)).with("reference", "transfer for "+placed.text("order.id"))
}

func refund(placed answer, cents int64) write {
	return ofOrder("refundOrder", placed).asStaff().forCents(cents).or("REFUND_EXCEEDS_PAYMENT")
}
