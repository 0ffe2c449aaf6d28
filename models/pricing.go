package models

import (
	"cmp"
	"slices"
)

// Pricing is what a purchase comes to, leaving out the parts that stand in its way.
type Pricing struct {
	// Order has the lines that can be had, each at its item's position.
	Order *Order
	// Unavailable is why the other items cannot be had, and Faults what is wrong with the rest of the purchase.
	Unavailable, Faults Refusal
	ShippingOptions     []ShippingOption
	ShippingMethod      *ShippingMethod

	buyer   *Customer
	coupon  *Coupon
	shipped bool
	grams   int64
	taxable []bool
}

// Refusal is why an order would be refused. Missing items come alone, since other faults can follow from them.
func (p *Pricing) Refusal() Refusal {
	if p.Unavailable != nil {
		return p.Unavailable
	}
	return p.Faults
}

// Price is the one pricing of carts, quotes and orders. It changes nothing.
func (m *Market) Price(purchase *Purchase) *Pricing {
	p := &Pricing{Order: &Order{}, buyer: m.Buyers[purchase.BuyerID]}
	if p.buyer == nil {
		p.buyer = &Customer{}
	}
	m.priceItems(p, purchase)
	m.applyCoupon(p, purchase.CouponCode)
	m.priceShipping(p, purchase)
	m.applyPoints(p, purchase.Points)
	p.addUp(m.taxRate(purchase.Place()))
	if p.Order.Total > MaxMoney {
		p.Faults = append(p.Faults, Refuse(ErrorCodeInvalidInput, "With shipping and tax the total is too large.").At("lines")...)
	}
	return p
}

func (m *Market) priceItems(p *Pricing, purchase *Purchase) {
	wanted := make(map[int64]int64, len(purchase.Items))
	for i, item := range purchase.Items {
		variant, sale := m.Shelf[item.VariantID], m.Sales[item.VariantID]
		if variant == nil {
			p.Unavailable = append(p.Unavailable, purchase.blame(NotFound("variant"), i, "variantId")...)
			continue
		}
		p.shipped = p.shipped || variant.RequiresShipping
		line := &OrderLine{
			Position: int32(i), VariantID: variant.ID, Title: variant.LineTitle(), SKU: variant.SKU, Quantity: item.Quantity,
			UnitPrice: variant.Price, TookStock: variant.Tracked, RequiresShipping: variant.RequiresShipping,
		}
		if sale != nil {
			line.UnitPrice, line.FlashSaleID = sale.Price, &sale.ID
		}
		wanted[variant.ID] += int64(item.Quantity)
		refusal := m.whyNotSold(p.buyer, variant, sale, wanted[variant.ID])
		cost, ok := line.UnitPrice.Times(item.Quantity)
		if !ok || p.Order.Subtotal+cost > MaxMoney {
			refusal = Refuse(ErrorCodeInvalidInput, "quantity makes the total too large.")
		}
		if refusal != nil {
			p.Unavailable = append(p.Unavailable, purchase.blame(refusal, i, "quantity")...)
			continue
		}
		line.Total = cost
		p.Order.Subtotal += cost
		p.Order.Lines, p.taxable = append(p.Order.Lines, line), append(p.taxable, variant.Taxable)
		if variant.RequiresShipping {
			p.grams += int64(variant.WeightGrams) * int64(item.Quantity)
		}
	}
}

func (m *Market) whyNotSold(buyer *Customer, variant *Sellable, sale *FlashSale, units int64) Refusal {
	switch {
	case sale != nil && units > int64(sale.Remaining()):
		return Refuse(ErrorCodeOutOfStock, "Only %d left in this sale.", sale.Remaining())
	case !variant.CanSell(units):
		return Refuse(ErrorCodeOutOfStock, "Only %d left.", variant.Stock)
	case sale == nil:
		return nil
	}
	if lack := m.barred(buyer, sale.PerCustomerLimit != nil); lack != "" {
		return Refuse(ErrorCodePurchaseLimitReached, "This sale needs %s.", lack)
	}
	if !m.allows(buyer, sale.GlobalID(), sale.PerCustomerLimit, units) {
		return Refuse(ErrorCodePurchaseLimitReached, "This sale allows %d for each customer.", *sale.PerCustomerLimit)
	}
	return nil
}

func (m *Market) applyCoupon(p *Pricing, code string) {
	if code == "" {
		return
	}
	coupon := m.Coupons[code]
	if refusal := m.whyNotRedeemed(p.buyer, coupon, p.Order.Subtotal); refusal != nil {
		p.Faults = append(p.Faults, refusal.At("couponCode")...)
		return
	}
	p.coupon, p.Order.CouponID, p.Order.CouponCode = coupon, &coupon.ID, &coupon.Code
	p.Order.Discount = coupon.discount(p.Order.Subtotal)
}

// priceShipping comes before points, which are a way to pay and so cost no one free shipping.
func (m *Market) priceShipping(p *Pricing, purchase *Purchase) {
	if !p.shipped || purchase.ShippingAddress == nil || len(m.Methods) == 0 && purchase.ShippingMethodID == nil {
		return
	}
	for _, method := range m.Methods {
		if price, ok := method.priceFor(purchase.ShippingAddress.CountryCode, p.grams, p.Order.Subtotal-p.Order.Discount); ok {
			p.ShippingOptions = append(p.ShippingOptions, ShippingOption{Method: method, Price: price})
		}
	}
	slices.SortStableFunc(p.ShippingOptions, func(a, b ShippingOption) int { return cmp.Compare(a.Price, b.Price) })
	for i := range p.ShippingOptions {
		option := &p.ShippingOptions[i]
		if p.coupon != nil && p.coupon.FreeShipping {
			option.Price = 0
		}
		if p.ShippingMethod == nil && Or(purchase.ShippingMethodID, option.Method.ID) == option.Method.ID {
			p.ShippingMethod, p.Order.ShippingMethod, p.Order.Shipping = option.Method, &option.Method.Name, option.Price
		}
	}
	switch {
	case p.ShippingMethod != nil:
	case purchase.ShippingMethodID != nil:
		p.Faults = append(p.Faults, Refuse(ErrorCodeShippingUnavailable, "That shipping method does not take this order.").At("shippingMethodId")...)
	default:
		p.Faults = append(p.Faults, Refuse(ErrorCodeShippingUnavailable, "No shipping method takes this order to %s.",
			purchase.ShippingAddress.CountryCode).At("shippingAddress", "countryCode")...)
	}
}

func (m *Market) applyPoints(p *Pricing, points int64) {
	order := p.Order
	if balance := max(m.Points[p.buyer.ID], 0); points > balance {
		p.Faults = append(p.Faults, Refuse(ErrorCodeInsufficientPoints, "There are only %d points to spend.", balance).At("pointsToSpend")...)
	} else {
		order.PointsSpent = min(points, int64(order.Subtotal-order.Discount))
		order.Discount += Money(order.PointsSpent)
	}
	if p.buyer.Role() == RoleCustomer && m.Rules.SpendPerPoint > 0 {
		order.PointsToEarn = min(int64((order.Subtotal-order.Discount)/m.Rules.SpendPerPoint), MaxPoints)
	}
}

// addUp shares the discount among the lines, and then taxes each line once.
func (p *Pricing) addUp(rate *TaxRate) {
	order := p.Order
	if order.Discount > 0 {
		costs := make([]Money, len(order.Lines))
		for i, line := range order.Lines {
			costs[i] = line.Total
		}
		for i, part := range Apportion(order.Discount, costs) {
			order.Lines[i].Discount, order.Lines[i].Total = part, costs[i]-part
		}
	}
	order.TaxIncluded, order.Total = rate.IncludedInPrices, order.Shipping
	if rate.AppliesToShipping {
		order.ShippingTax, order.Total = rate.levy(order.Shipping)
	}
	order.Tax = order.ShippingTax
	for i, line := range order.Lines {
		if p.taxable[i] {
			line.Tax, line.Total = rate.levy(line.Total)
		}
		order.Tax += line.Tax
		order.Total += line.Total
	}
}

// Quote is the pricing as quoteOrder answers it.
func (p *Pricing) Quote() *Quote {
	if refusal := p.Refusal(); refusal != nil {
		return &Quote{UserErrors: refusal, ShippingOptions: p.ShippingOptions}
	}
	order := p.Order
	return &Quote{
		Subtotal: &order.Subtotal, Discount: &order.Discount, Shipping: &order.Shipping, Tax: &order.Tax, Total: &order.Total,
		TaxIncluded: &order.TaxIncluded, PointsSpent: new(int32(order.PointsSpent)), ShippingOptions: p.ShippingOptions,
	}
}
