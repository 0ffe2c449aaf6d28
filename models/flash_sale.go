package models

import (
	"math"
	"time"
)

// KindFlashSale is the kind of a sale's id.
const KindFlashSale Kind = "flashSale"

// FlashSale is some units of a variant at a price, for a time.
type FlashSale struct {
	ID               int64 `bun:",pk,autoincrement"`
	VariantID        int64
	Price            Money
	Quantity, Sold   int32
	PerCustomerLimit *int32
	StartsAt, EndsAt time.Time
}

// The API's containers of sales.
type (
	FlashSaleConnection = Connection[FlashSale]
	FlashSaleEdge       = Edge[FlashSale]
	FlashSalePayload    struct {
		Payload
		FlashSale *FlashSale
	}
)

// GlobalID implements Node.
func (s *FlashSale) GlobalID() ID { return KindFlashSale.ID(s.ID) }

// Remaining is the units that no order has.
func (s *FlashSale) Remaining() int32 { return s.Quantity - s.Sold }

// Event tells of a change to the sale. It counts among its variant's events.
func (s *FlashSale) Event(name string, variant *Variant, currency Currency) Event {
	return Event{Type: name, Subject: variant.GlobalID(), Sequence: variant.EventSequence, Data: map[string]any{
		"productId": KindProduct.ID(variant.ProductID), "flashSaleId": s.GlobalID(), "remaining": s.Remaining(),
		"price": currency.Format(s.Price), "currencyCode": currency.Code, "startsAt": s.StartsAt.UTC(), "endsAt": s.EndsAt.UTC(),
	}}
}

// Check implements Input.
func (in CreateFlashSaleInput) Check(c Checker) {
	c.Money("price", &in.Price)
	c.Range("quantity", &in.Quantity, 1, math.MaxInt32)
	c.Range("perCustomerLimit", in.PerCustomerLimit, 1, math.MaxInt32)
	c.window(&in.StartsAt, &in.EndsAt)
}

// Check implements Input.
func (EndFlashSaleInput) Check(Checker) {}
