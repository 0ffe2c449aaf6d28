package models

import "cmp"

// Limits on what one order holds.
const (
	MaxLines    = 250
	MaxQuantity = 1_000_000
)

// Item is some units of a variant.
type Item struct {
	VariantID int64 `json:"variantId"`
	Quantity  int32 `json:"quantity"`
	// Title lets a cart name a variant that has been withdrawn.
	Title string `json:"title"`
}

// ItemsOf converts an input's lines.
func ItemsOf(lines []LineInput) []Item {
	items := make([]Item, len(lines))
	for i, line := range lines {
		items[i] = Item{VariantID: KindVariant.Row(line.VariantID), Quantity: line.Quantity}
	}
	return items
}

// Purchase is what a buyer asks for: an input's fields, over those of its cart.
type Purchase struct {
	// BuyerID is 0 for a quote with no token.
	BuyerID                         int64
	CartID                          *int64
	Items                           []Item
	Email                           *string
	ShippingAddress, BillingAddress *Address
	ShippingMethodID                *int64
	// CouponCode is normalised, and empty for none.
	CouponCode string
	Points     int64
}

// Check implements Input.
func (in QuoteOrderInput) Check(c Checker) {
	if in.CartID == nil {
		c.lines(in.Lines, 1, 1)
	} else if in.Lines != nil {
		c.Fail("lines", "must not be given together with cartId")
	}
	c.Address("shippingAddress", in.ShippingAddress)
	c.Address("billingAddress", in.BillingAddress)
	c.Text("couponCode", in.CouponCode, MaxName)
	c.Range("pointsToSpend", in.PointsToSpend, 0, MaxPoints)
}

func (c Checker) lines(lines []LineInput, fewestLines int, fewestUnits int32) {
	if c.Count("lines", len(lines), fewestLines, MaxLines) {
		for i, line := range lines {
			c.In("lines", i).Range("quantity", &line.Quantity, fewestUnits, MaxQuantity)
		}
	}
}

// Check implements Input.
func (in PlaceOrderInput) Check(c Checker) {
	in.priced().Check(c)
	c.Email("email", in.Email)
	c.Text("remark", in.Remark, maxRemark)
	c.Money("expectedTotal", in.ExpectedTotal)
}

func (in PlaceOrderInput) priced() QuoteOrderInput {
	return QuoteOrderInput{
		Lines: in.Lines, CartID: in.CartID, ShippingAddress: in.ShippingAddress, BillingAddress: in.BillingAddress,
		ShippingMethodID: in.ShippingMethodID, CouponCode: in.CouponCode, PointsToSpend: in.PointsToSpend,
	}
}

// Purchase is what the input asks for. cart is the one that it names, or nil.
func (in PlaceOrderInput) Purchase(buyerID int64, cart *CartRow) Purchase {
	p := in.priced().Purchase(buyerID, cart)
	p.Email = cmp.Or(in.Email, p.Email)
	return p
}

// Purchase is what the input asks for. cart is the one that it names, or nil.
func (in QuoteOrderInput) Purchase(buyerID int64, cart *CartRow) Purchase {
	p := Purchase{BuyerID: buyerID, Items: ItemsOf(in.Lines)}
	if cart != nil {
		p = cart.Purchase()
	}
	p.ShippingAddress = cmp.Or(in.ShippingAddress.Normalized(), p.ShippingAddress)
	p.BillingAddress = cmp.Or(in.BillingAddress.Normalized(), p.BillingAddress)
	if in.ShippingMethodID != nil {
		p.ShippingMethodID = new(KindShippingMethod.Row(*in.ShippingMethodID))
	}
	if in.CouponCode != nil {
		p.CouponCode = CouponCode(*in.CouponCode)
	}
	p.Points = int64(Or(in.PointsToSpend, 0))
	return p
}

// blame points a refusal at a field of one item, which in a cart is no part of the input.
func (p *Purchase) blame(refusal Refusal, item int, field string) Refusal {
	if id := p.Items[item].VariantID; id != 0 {
		refusal = refusal.For(id)
	}
	if p.CartID != nil {
		return refusal.At("cartId")
	}
	return refusal.At("lines", item, field)
}
