package models

import "slices"

// OrderLineQuantity is some units of an order's line.
type OrderLineQuantity struct {
	OrderLineID ID    `json:"line"`
	Quantity    int32 `json:"quantity"`
}

// UnfulfilledQuantity is how many units are still to send.
func (l *OrderLine) UnfulfilledQuantity() int32 {
	return l.Quantity - l.FulfilledQuantity - l.DroppedQuantity
}

func (l *OrderLine) unrefundedQuantity() int32 { return l.Quantity - l.RefundedQuantity }

// returnableQuantity is how many units have been sent and not refunded.
func (l *OrderLine) returnableQuantity() int32 {
	return l.unrefundedQuantity() - l.UnfulfilledQuantity()
}

// UnitsOutOfStock is how many units the line took from stock that no refund has put back.
func (l *OrderLine) UnitsOutOfStock() int64 {
	if !l.TookStock {
		return 0
	}
	return int64(l.Quantity - l.RestockedQuantity)
}

func (c Checker) lineQuantities(lines []OrderLineQuantityInput) {
	if lines == nil || !c.Count("lines", len(lines), 1, MaxLines) {
		return
	}
	for i, line := range lines {
		c.In("lines", i).Range("quantity", &line.Quantity, 1, MaxQuantity)
		if slices.ContainsFunc(lines[:i], func(earlier OrderLineQuantityInput) bool { return earlier.OrderLineID == line.OrderLineID }) {
			c.In("lines", i).Fail("orderLineId", "must not be listed twice")
		}
	}
}

// pick is units that a refund or a fulfillment is about to take.
type pick struct {
	line     *OrderLine
	quantity int32
}

// pick finds the wanted units, and refuses with code where a line has fewer available to verb.
func (o *Order) pick(wanted []OrderLineQuantityInput, available func(*OrderLine) int32, code ErrorCode, verb string) ([]pick, error) {
	picks := make([]pick, len(wanted))
	for i, units := range wanted {
		line := o.Line(units.OrderLineID)
		if line == nil {
			return nil, NotFound("line in this order").At("lines", i, "orderLineId")
		}
		if units.Quantity > available(line) {
			return nil, Refuse(code, "The line has only %d left to %s.", available(line), verb).At("lines", i, "quantity").For(line.VariantID)
		}
		picks[i] = pick{line, units.Quantity}
	}
	return picks, nil
}

// took follows a change to the picks' lines. It completes an order with nothing more to send, and lists the units.
func (b *OrderBook) took(picks []pick) (units []OrderLineQuantity) {
	for _, pick := range picks {
		b.Edits.Lines = append(b.Edits.Lines, pick.line)
		units = append(units, OrderLineQuantity{pick.line.GlobalID(), pick.quantity})
	}
	if b.FulfillmentStatus() == FulfillmentStatusFulfilled {
		b.move(actionComplete)
	}
	return units
}
