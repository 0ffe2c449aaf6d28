package models

import (
	"strconv"
	"time"
)

const (
	maxRemark        = 5000
	firstOrderNumber = 1001
	// lineIDsPerOrder packs an order's id and a line's position into one id. It exceeds MaxLines.
	lineIDsPerOrder = 1000
)

// The kinds of an order's ids.
const (
	KindOrder     Kind = "order"
	KindOrderLine Kind = "orderLine"
)

// Order is a purchase, as it was priced when it was placed.
type Order struct {
	ID int64 `bun:",pk"`
	// OwnerID moves to the account when the guest who placed the order signs in.
	OwnerID          int64
	PlacerID         int64
	Key              string
	Fingerprint      []byte
	Status           OrderStatus
	Version          int32
	EventSequence    int64
	Email            string
	ShippingAddress  *Address `bun:"type:jsonb"`
	BillingAddress   *Address `bun:"type:jsonb"`
	Remark           *string
	CartID, CouponID *int64
	CouponCode       *string
	// ShippingMethod is the method's name. It is nil if nothing is shipped, or the shop has no methods.
	ShippingMethod *string
	PaymentMethod  *PaymentMethod
	Totals
	OrderPoints
	CreatedAt time.Time
	ExpiresAt *time.Time

	Lines []*OrderLine `bun:"-"`
}

// Totals is what an order costs. Total is the lines' totals and Shipping, with ShippingTax on top unless TaxIncluded.
type Totals struct {
	Subtotal, Discount, Shipping, Tax, Total Money
	// ShippingTax is the part of Tax that no line has.
	ShippingTax Money
	TaxIncluded bool
}

// OrderLine is some units of one variant.
type OrderLine struct {
	OrderID   int64 `bun:",pk"`
	Position  int32 `bun:",pk"`
	VariantID int64
	Title     string
	SKU       *string
	Quantity  int32
	UnitPrice Money
	Discount  Money
	Tax       Money
	Total     Money
	// TookStock is false if the variant was not tracked, so that nothing is returned to it either.
	TookStock        bool
	RequiresShipping bool
	FlashSaleID      *int64
}

// The API's containers of orders.
type (
	OrderConnection = Connection[Order]
	OrderEdge       = Edge[Order]
	OrderPayload    struct {
		Payload
		Order *Order
	}
)

// GlobalID implements Node.
func (o *Order) GlobalID() ID { return KindOrder.ID(o.ID) }

// Number is what people call the order.
func (o *Order) Number() string { return strconv.FormatInt(o.ID-1+firstOrderNumber, 10) }

// GlobalID implements Node.
func (l *OrderLine) GlobalID() ID {
	return KindOrderLine.ID(l.OrderID*lineIDsPerOrder + int64(l.Position))
}

// OrderOfLine is the id of the order that a line's id belongs to.
func OrderOfLine(line ID) int64 { return KindOrderLine.Row(line) / lineIDsPerOrder }

// Line finds one of the order's lines, or nil.
func (o *Order) Line(id ID) *OrderLine {
	for _, line := range o.Lines {
		if line.GlobalID() == id {
			return line
		}
	}
	return nil
}

// orderEvent holds no personal data, so that erasing a customer need not reach the outbox.
type orderEvent struct {
	Number       string           `json:"number"`
	Status       OrderStatus      `json:"status"`
	Total        Decimal          `json:"total"`
	CurrencyCode string           `json:"currencyCode"`
	Lines        []orderEventLine `json:"lines"`
}

type orderEventLine struct {
	VariantID ID    `json:"variantId"`
	Quantity  int32 `json:"quantity"`
}

// Event describes the order at its current EventSequence.
func (o *Order) Event(name string, currency Currency) Event {
	data := &orderEvent{Number: o.Number(), Status: o.Status, Total: currency.Format(o.Total), CurrencyCode: currency.Code}
	for _, line := range o.Lines {
		data.Lines = append(data.Lines, orderEventLine{KindVariant.ID(line.VariantID), line.Quantity})
	}
	return Event{Type: name, Subject: o.GlobalID(), Sequence: o.EventSequence, Data: data}
}

// Check implements Input.
func (in UpdateRemarkInput) Check(c Checker) { c.Text("remark", &in.Remark, maxRemark) }

// Check implements Input.
func (CancelOrderInput) Check(Checker) {}
