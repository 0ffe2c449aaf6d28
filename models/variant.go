package models

import "math"

// MaxStock is the most units that staff can put in stock: all that GraphQL's Int can show.
const MaxStock = math.MaxInt32

// DefaultVariantTitle names the only variant of a product without options.
const DefaultVariantTitle = "Default Title"

// KindVariant is the kind of a variant's id.
const KindVariant Kind = "variant"

// Variant is one form of a product.
type Variant struct {
	ID               int64 `bun:",pk,autoincrement"`
	ProductID        int64
	Title            string
	SKU              *string
	Price            Money
	WeightGrams      int32
	RequiresShipping bool
	Taxable          bool
	Tracked          bool
	// Backorder lets tracked stock go below zero.
	Backorder     bool
	Stock         int64
	StockPolicy   StockPolicy
	Version       int32
	EventSequence int64
}

// The API's containers of variants.
type (
	VariantConnection = Connection[Variant]
	VariantEdge       = Edge[Variant]
	VariantPayload    struct {
		Payload
		Variant *Variant
	}
)

// GlobalID implements Node.
func (v *Variant) GlobalID() ID { return KindVariant.ID(v.ID) }

// CanSell reports whether the stock allows an order for so many units.
func (v *Variant) CanSell(quantity int64) bool {
	return !v.Tracked || v.Backorder || v.Stock >= quantity
}

// AvailableForSale reports whether one unit can be ordered.
func (v *Variant) AvailableForSale() bool { return v.CanSell(1) }

// QuantityAvailable is nil when stock is not tracked.
func (v *Variant) QuantityAvailable() *int32 {
	if !v.Tracked {
		return nil
	}
	return new(int32(min(max(v.Stock, 0), MaxStock)))
}

// Event describes the variant at its current EventSequence.
func (v *Variant) Event(name string, currency Currency) Event {
	return Event{Type: name, Subject: v.GlobalID(), Sequence: v.EventSequence, Data: map[string]any{
		"productId": KindProduct.ID(v.ProductID), "sku": v.SKU, "quantityAvailable": v.QuantityAvailable(),
		"price": currency.Format(v.Price), "currencyCode": currency.Code,
	}}
}

// Check implements Input.
func (in VariantInput) Check(c Checker) {
	c.Name("title", in.Title)
	c.Text("sku", in.Sku, MaxName)
	c.Money("price", &in.Price)
	c.Range("stock", in.Stock, 0, MaxStock)
	c.Range("weightGrams", in.WeightGrams, 0, math.MaxInt32)
}

// Variant is the new variant of a product.
func (in VariantInput) Variant(productID int64, currency Currency) *Variant {
	return &Variant{
		ProductID:        productID,
		Title:            Or(in.Title, DefaultVariantTitle),
		SKU:              in.Sku,
		Price:            currency.Money(in.Price),
		WeightGrams:      Or(in.WeightGrams, 0),
		RequiresShipping: Or(in.RequiresShipping, true),
		Taxable:          Or(in.Taxable, true),
		Tracked:          in.Stock != nil,
		Stock:            int64(Or(in.Stock, 0)),
		StockPolicy:      Or(in.StockPolicy, StockPolicyAdaptive),
		Version:          1,
	}
}

// Check implements Input.
func (in UpdateVariantInput) Check(c Checker) { c.Money("price", in.Price) }
