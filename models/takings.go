package models

// Takings is where an order's money stands. Credited is decided; the rest follows from it and the payments.
type Takings struct {
	Paid, Refunded, ChargedBack Money
	// Credited is the part of the total that the shop has given up by refunding. It stays if that refund fails,
	// so the money shows as RefundDue.
	Credited  Money
	RefundDue Money
}

// held is the buyer's money that the shop has.
func (t *Takings) held() Money { return t.Paid - t.Refunded - t.ChargedBack }

// owed is the buyer's money that the shop should have.
func (o *Order) owed() Money {
	if o.calledOff() {
		return 0
	}
	return o.Total - o.Credited
}

// outstanding is what the buyer has yet to pay.
func (o *Order) outstanding() Money {
	if !o.can(actionPay) {
		return 0
	}
	return o.Total - o.held()
}

// Returned is how much of a paid order's total the shop no longer keeps.
func (o *Order) Returned() Money { return max(o.Credited, o.Total-o.held()) }

// keptShare is how much of the order still stands. One that cost no money, such as one paid in points, is measured by its goods.
func (o *Order) keptShare(returned Money) (kept, whole Money) {
	if o.Total > 0 {
		return o.Total - min(returned, o.Total), o.Total
	}
	for _, line := range o.Lines {
		kept += line.UnitPrice * Money(line.unrefundedQuantity())
	}
	return kept, o.Subtotal
}

// PaymentStatus sums up the takings. Refunding a surplus leaves an order PAID.
func (o *Order) PaymentStatus() PaymentStatus {
	switch {
	case o.Refunded > 0 && o.Refunded == o.Paid:
		return PaymentStatusRefunded
	case o.Paid-o.Refunded >= o.Total:
		return PaymentStatusPaid
	case o.Refunded > 0:
		return PaymentStatusPartiallyRefunded
	case o.Paid > 0:
		return PaymentStatusPartiallyPaid
	default:
		return PaymentStatusUnpaid
	}
}

// Sum is money that a provider may have taken in another currency than the shop's.
type Sum struct {
	// Units are minor units of ForeignCurrency, or without one, of the shop's.
	Units           Money `bun:"amount"`
	ForeignCurrency *string
}

// Sum is an amount in any currency, as a shop in this one keeps it.
func (c Currency) Sum(units int64, code string) Sum {
	if code == c.Code {
		return Sum{Units: Money(units)}
	}
	return Sum{Units: Money(units), ForeignCurrency: &code}
}

// Amount is what the sum counts for in the shop's books.
func (s Sum) Amount() Money {
	if s.ForeignCurrency != nil {
		return 0
	}
	return s.Units
}

// ForeignAmount is nil for a sum in the shop's currency.
func (s Sum) ForeignAmount() *string {
	if s.ForeignCurrency == nil {
		return nil
	}
	return new(string(s.Currency(Currency{}).Format(s.Units)) + " " + *s.ForeignCurrency)
}

// Currency is the sum's own. A code that ISO 4217 does not list is shown in minor units.
func (s Sum) Currency(shops Currency) Currency {
	if s.ForeignCurrency == nil {
		return shops
	}
	foreign, _ := ParseCurrency(*s.ForeignCurrency)
	return Currency{Code: *s.ForeignCurrency, Digits: foreign.Digits}
}

func (s Sum) event(id ID, shops Currency) *moneyEvent {
	currency := s.Currency(shops)
	return &moneyEvent{ID: id, Amount: currency.Format(s.Units), CurrencyCode: currency.Code}
}

// positiveMoney is Money for an amount that may not be zero.
func (c Checker) positiveMoney(field string, amount *Decimal) {
	c.Money(field, amount)
	if amount == nil {
		return
	}
	if units, ok := amount.Scaled(c.Currency.Digits); ok && units == 0 {
		c.Fail(field, "must be more than 0")
	}
}
