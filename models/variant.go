package models

import (
	"math"

	"github.com/uptrace/bun"
)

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
	// VariantDetails is nil where checkout reads a variant, and set wherever the API shows one.
	*VariantDetails `bun:"-"`
}

// VariantDetails is what a sale has no need to read.
type VariantDetails struct {
	Options        []SelectedOption `bun:"type:jsonb"`
	CompareAtPrice *Money
	Barcode        *string
	ImageURL       *string
	Position       int32
	Archived       bool
	Product        *Product `bun:"-"`
	// FlashSale is the one that is running or next, and RunningSale the same if it has begun.
	FlashSale, RunningSale *FlashSale `bun:"-"`
}

// Withdrawn reports whether the variant is hidden from shoppers and cannot be bought.
func (d *VariantDetails) Withdrawn() bool {
	return d.Archived || d.Product.Status != ProductStatusActive
}

// VariantRow is all that is stored of a variant.
type VariantRow struct {
	bun.BaseModel `bun:"variants,alias:variant"`
	Variant
	VariantDetails
}

// NewVariant is a variant with the defaults, and no price or stock.
func NewVariant() *VariantRow {
	return &VariantRow{Variant: Variant{Title: DefaultVariantTitle, RequiresShipping: true, Taxable: true, StockPolicy: StockPolicyAdaptive,
		Version: 1, EventSequence: 1}}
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
func (v *Variant) AvailableForSale() bool {
	return v.CanSell(1) && (v.VariantDetails == nil || !v.Withdrawn() && (v.RunningSale == nil || v.RunningSale.Remaining() > 0))
}

// StockLevel is the stock as far as GraphQL's Int can show it.
func (v *Variant) StockLevel() *int32 { return new(int32(min(max(v.Stock, -MaxStock), MaxStock))) }

// QuantityAvailable is nil when stock is not tracked.
func (v *Variant) QuantityAvailable() *int32 {
	if !v.Tracked {
		return nil
	}
	units := int32(min(max(v.Stock, 0), MaxStock))
	if v.VariantDetails != nil && v.RunningSale != nil {
		units = min(units, v.RunningSale.Remaining())
	}
	return &units
}

// Event describes the variant at its current EventSequence.
func (v *Variant) Event(name string, currency Currency) Event {
	return Event{Type: name, Subject: v.GlobalID(), Sequence: v.EventSequence, Data: map[string]any{
		"productId": KindProduct.ID(v.ProductID), "sku": v.SKU, "quantityAvailable": v.QuantityAvailable(),
		"price": currency.Format(v.Price), "currencyCode": currency.Code,
	}}
}

// maxPosition leaves room to add variants after any other.
const maxPosition = 1_000_000

// Check implements Input.
func (in VariantInput) Check(c Checker) {
	c.label("title", in.Title)
	checkOptions(c, in.Options)
	if in.Title != nil && len(in.Options) > 0 {
		c.Fail("title", "must not be given together with options, after which the variant is named")
	}
	c.Text("sku", in.Sku, MaxName)
	c.Text("barcode", in.Barcode, MaxName)
	c.imageURL("imageUrl", in.ImageURL)
	c.Money("price", &in.Price)
	c.Money("compareAtPrice", in.CompareAtPrice)
	c.Range("stock", in.Stock, 0, MaxStock)
	c.Range("weightGrams", in.WeightGrams, 0, math.MaxInt32)
}

// Variant is the new variant, not yet of any product.
func (in VariantInput) Variant(currency Currency) *VariantRow {
	v := NewVariant()
	v.SetOptions(in.Options)
	if in.Title != nil {
		v.SetOptions([]SelectedOption{{Name: TitleOption, Value: *in.Title}})
	}
	v.SKU, v.Barcode, v.ImageURL = OptionalText(in.Sku), OptionalText(in.Barcode), OptionalText(in.ImageURL)
	v.Price, v.CompareAtPrice = currency.Money(in.Price), currency.OptionalMoney(in.CompareAtPrice)
	v.WeightGrams, v.RequiresShipping, v.Taxable = Or(in.WeightGrams, 0), Or(in.RequiresShipping, true), Or(in.Taxable, true)
	v.Tracked, v.Stock, v.Backorder = in.Stock != nil, int64(Or(in.Stock, 0)), Or(in.Backorder, false)
	v.StockPolicy = Or(in.StockPolicy, v.StockPolicy)
	return v
}

// Check implements Input.
func (in CreateVariantInput) Check(c Checker) { in.Variant.Check(c.In("variant")) }

// Check implements Input.
func (in UpdateVariantInput) Check(c Checker) {
	checkOptions(c, in.Options)
	c.Text("sku", in.Sku.Value(), MaxName)
	c.Text("barcode", in.Barcode.Value(), MaxName)
	c.imageURL("imageUrl", in.ImageURL.Value())
	c.Money("price", in.Price)
	c.Money("compareAtPrice", in.CompareAtPrice.Value())
	c.Range("weightGrams", in.WeightGrams, 0, math.MaxInt32)
	c.Range("position", in.Position, 0, maxPosition)
}

// Apply sets the fields that were given.
func (in UpdateVariantInput) Apply(v *VariantRow, currency Currency) error {
	if in.Options != nil {
		v.SetOptions(in.Options)
	}
	if in.Sku.IsSet() {
		v.SKU = OptionalText(in.Sku.Value())
	}
	if in.Barcode.IsSet() {
		v.Barcode = OptionalText(in.Barcode.Value())
	}
	if in.ImageURL.IsSet() {
		v.ImageURL = OptionalText(in.ImageURL.Value())
	}
	if in.CompareAtPrice.IsSet() {
		v.CompareAtPrice = currency.OptionalMoney(in.CompareAtPrice.Value())
	}
	v.Price, v.WeightGrams = Or(currency.OptionalMoney(in.Price), v.Price), Or(in.WeightGrams, v.WeightGrams)
	v.RequiresShipping, v.Taxable = Or(in.RequiresShipping, v.RequiresShipping), Or(in.Taxable, v.Taxable)
	v.Tracked, v.Backorder, v.StockPolicy = Or(in.Tracked, v.Tracked), Or(in.Backorder, v.Backorder), Or(in.StockPolicy, v.StockPolicy)
	v.Archived, v.Position = Or(in.Archived, v.Archived), Or(in.Position, v.Position)
	if v.Stock < 0 && !v.Backorder {
		return Refuse(ErrorCodeInvalidState, "%d back-ordered units are owed. Add that much stock first.", -v.Stock).At("backorder").For(v.ID)
	}
	return nil
}
