package models

import "time"

// Market is the part of the shop that some purchases depend on, as it was read for them. Price reads it, and
// Sell and Claim change it, so that each purchase of a batch sees what the ones before it left.
type Market struct {
	Rules MarketRules
	Now   time.Time

	Buyers map[int64]*Customer
	Shelf  map[int64]*Sellable
	// Sales are the running ones, by variant.
	Sales map[int64]*FlashSale
	// Coupons are by code.
	Coupons    map[string]*Coupon
	Allowances map[AllowanceKey]*Allowance
	Wallets    map[AllowanceKey][]*IssuedCoupon
	// Points and Unpaid are by customer.
	Points   map[int64]int64
	Unpaid   map[int64]Unpaid
	Methods  []*ShippingMethod
	TaxRates map[Place]*TaxRate

	Changes MarketChanges
}

// MarketRules are the operator's choices about selling.
type MarketRules struct {
	Currency Currency
	// SpendPerPoint earns one point. 0 earns none.
	SpendPerPoint Money
	// VerifiedEmail keeps coupons and sales for accounts whose email is verified.
	VerifiedEmail bool
	// MaxUnpaid bounds what one buyer can tie up. The zero value bounds nothing.
	MaxUnpaid Unpaid
}

// Unpaid is what a buyer holds without having paid: orders, and their units of tracked stock.
type Unpaid struct{ Orders, Units int64 }

// MarketChanges are the rows to write back, besides the shelf's. A row can be listed more than once.
type MarketChanges struct {
	Sales      []*FlashSale
	Coupons    []*Coupon
	Allowances []*Allowance
	// Redeemed are the claims that orders took.
	Redeemed []*IssuedCoupon
}

// NewMarket is a market with nothing read yet.
func NewMarket(rules MarketRules) *Market {
	return &Market{
		Rules: rules, Buyers: map[int64]*Customer{}, Shelf: map[int64]*Sellable{}, Sales: map[int64]*FlashSale{},
		Coupons: map[string]*Coupon{}, Allowances: map[AllowanceKey]*Allowance{}, Wallets: map[AllowanceKey][]*IssuedCoupon{},
		Points: map[int64]int64{}, Unpaid: map[int64]Unpaid{}, TaxRates: map[Place]*TaxRate{},
	}
}

// Sellable is a variant of an active product, as checkout reads it.
type Sellable struct {
	Variant
	ProductTitle string
}

// LineTitle is what carts and orders call the variant.
func (s *Sellable) LineTitle() string {
	if s.Title == DefaultVariantTitle {
		return s.ProductTitle
	}
	return s.ProductTitle + " - " + s.Title
}
