package models

import "strings"

// Sell decides one order. If it can be had whole, all that it takes leaves the market; if not, nothing does.
func (m *Market) Sell(purchase *Purchase, expectedTotal *Decimal) (*Order, error) {
	p := m.Price(purchase)
	order, buyer := p.Order, p.buyer
	order.Email = strings.TrimSpace(Or(purchase.Email, Or(buyer.Email, "")))
	unpaid := m.Unpaid[buyer.ID].with(order)
	switch currency, limit := m.Rules.Currency, m.Rules.MaxUnpaid; {
	case len(purchase.Items) == 0:
		return nil, Refuse(ErrorCodeInvalidInput, "The cart is empty.").At("cartId")
	case order.Email == "":
		return nil, Refuse(ErrorCodeInvalidInput, "email is needed from a guest.").At("email")
	case p.shipped && purchase.ShippingAddress == nil:
		return nil, Refuse(ErrorCodeInvalidInput, "shippingAddress is needed.").At("shippingAddress")
	case p.Refusal() != nil:
		return nil, p.Refusal()
	case expectedTotal != nil && currency.Money(*expectedTotal) != order.Total:
		return nil, Refuse(ErrorCodePriceChanged, "The total is now %s %s.", currency.Format(order.Total), currency.Code).At("expectedTotal")
	case limit.Orders > 0 && unpaid.Orders > limit.Orders:
		return nil, Refuse(ErrorCodePurchaseLimitReached, "A buyer can have %d unpaid orders. Pay or cancel one first.", limit.Orders)
	case limit.Units > 0 && unpaid.Units > limit.Units:
		return nil, Refuse(ErrorCodePurchaseLimitReached, "A buyer's unpaid orders can hold %d units in all.", limit.Units)
	}

	order.OwnerID, order.PlacerID, order.Status, order.Version = buyer.ID, buyer.ID, OrderStatusAwaitingPayment, 1
	order.CartID, order.ShippingAddress, order.BillingAddress = purchase.CartID, purchase.ShippingAddress, purchase.BillingAddress
	m.Unpaid[buyer.ID] = unpaid
	if order.PointsSpent > 0 {
		m.Points[buyer.ID] -= order.PointsSpent
	}
	if p.coupon != nil {
		m.redeem(buyer, p.coupon, order)
	}
	for _, line := range order.Lines {
		m.takeUnits(buyer, line)
	}
	return order, nil
}

func (m *Market) takeUnits(buyer *Customer, line *OrderLine) {
	if line.TookStock {
		m.Shelf[line.VariantID].Stock -= int64(line.Quantity)
	}
	if sale := m.Sales[line.VariantID]; sale != nil {
		sale.Sold += line.Quantity
		m.Changes.Sales = append(m.Changes.Sales, sale)
		m.takeAllowance(buyer, sale.GlobalID(), sale.PerCustomerLimit, line.Quantity)
	}
}

func (u Unpaid) with(order *Order) Unpaid {
	u.Orders++
	for _, line := range order.Lines {
		if line.TookStock {
			u.Units += int64(line.Quantity)
		}
	}
	return u
}
