package models

// Check implements Input.
func (in RefundOrderInput) Check(c Checker) {
	if (in.Amount == nil) == (in.Lines == nil) {
		c.Fail("amount", "or lines must be given, and not both")
	}
	c.positiveMoney("amount", in.Amount)
	c.lineQuantities(in.Lines)
	if in.Lines == nil && Or(in.Restock, false) {
		c.Fail("restock", "needs lines, to know what to put back")
	}
}

// Refund makes the refund that staff ask for, and returns its position. Its caller sends the parts that a provider must return.
func (b *OrderBook) Refund(call Call, in RefundOrderInput) (int32, error) {
	if len(b.Refunds) >= maxEntries {
		return 0, tooMany("refunds", maxEntries)
	}
	refund := &Refund{Origin: RefundOriginStaff, Key: &call.Key, Fingerprint: call.Fingerprint}
	if in.Amount != nil {
		if refund.Units = b.currency.Money(*in.Amount); refund.Units > b.held() {
			return 0, b.exceeded().At("amount")
		}
		b.credit(refund.Units)
	} else if err := b.refundLines(refund, in); err != nil {
		return 0, err
	}
	refund.Parts = b.draw(refund.Units, FirstCheckAfter, inShopCurrency(b.Payments)...)
	b.addRefund(refund)
	return refund.Position, nil
}

func (b *OrderBook) exceeded() Refusal {
	return Refuse(ErrorCodeRefundExceedsPayment, "Only %s %s is left to refund.", b.currency.Format(b.held()), b.currency.Code)
}

func (b *OrderBook) refundLines(refund *Refund, in RefundOrderInput) error {
	if !b.can(actionRefundLines) {
		return b.cannot(actionRefundLines)
	}
	returned, refundable := Or(in.Returned, false), (*OrderLine).unrefundedQuantity
	if returned {
		refundable = (*OrderLine).returnableQuantity
	}
	picks, err := b.pick(in.Lines, refundable, ErrorCodeRefundExceedsPayment, "refund")
	if err != nil {
		return err
	}
	worth, left := b.worth(picks), min(b.owed(), b.held())
	if worth > 0 && left == 0 {
		return Refuse(ErrorCodeRefundExceedsPayment, "Nothing is left of the order's total to refund.").At("lines")
	}
	refund.Units, refund.Restocked = min(worth, left), Or(in.Restock, false)
	b.Credited += refund.Units
	for _, pick := range picks {
		if !returned {
			pick.line.DroppedQuantity += min(pick.quantity, pick.line.UnfulfilledQuantity())
		}
		pick.line.RefundedQuantity += pick.quantity
		if refund.Restocked && pick.line.TookStock {
			pick.line.RestockedQuantity += pick.quantity
			b.Edits.Restocks = append(b.Edits.Restocks,
				&StockMovement{VariantID: pick.line.VariantID, Delta: int64(pick.quantity), Reason: StockRestocked, OrderID: &b.ID})
		}
	}
	refund.Lines = b.took(picks)
	return nil
}

// worth is what was paid for some units. It rounds a line's running total, not its units, so that all of them come to
// the line's total in whatever groups they are refunded. The order's last unit takes the shipping with it.
func (b *OrderBook) worth(picks []pick) (worth Money) {
	shipping, unitsLeft := b.Total, int64(0)
	for _, line := range b.Lines {
		shipping, unitsLeft = shipping-line.Total, unitsLeft+int64(line.unrefundedQuantity())
	}
	for _, pick := range picks {
		before, whole := int64(pick.line.RefundedQuantity), int64(pick.line.Quantity)
		worth += Prorate(pick.line.Total, before+int64(pick.quantity), whole) - Prorate(pick.line.Total, before, whole)
		unitsLeft -= int64(pick.quantity)
	}
	if unitsLeft == 0 {
		worth += shipping
	}
	return worth
}
