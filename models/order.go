package models

import (
	"strconv"
	"strings"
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
	ShippingAddress  *Address `bun:"type:json"`
	BillingAddress   *Address `bun:"type:json"`
	Remark           *string
	CartID, CouponID *int64
	CouponCode       *string
	// ShippingMethod is the method's name. It is nil if nothing is shipped, or the shop has no methods.
	ShippingMethod *string
	PaymentMethod  *PaymentMethod
	Totals
	Takings
	OrderPoints
	CreatedAt time.Time
	ExpiresAt *time.Time
	// Changes is the history after the placing, which needs no entry.
	Changes []OrderChange `bun:"history,type:json"`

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

	FulfilledQuantity, RefundedQuantity int32
	// DroppedQuantity and RestockedQuantity are the refunded units that were never sent, and that went back into stock.
	DroppedQuantity, RestockedQuantity int32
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

// CustomerID is the global id of its owner.
func (o *Order) CustomerID() *ID { return new(KindCustomer.ID(o.OwnerID)) }

// Number is what people call the order.
func (o *Order) Number() string { return strconv.FormatInt(o.ID-1+firstOrderNumber, 10) }

// OrderOfNumber undoes Number. Text that is no order's number gives an id that no order has.
func OrderOfNumber(number string) int64 {
	parsed, _ := strconv.ParseUint(strings.TrimPrefix(strings.TrimSpace(number), "#"), 10, 63)
	return int64(parsed) + 1 - firstOrderNumber
}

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

// Check implements Input.
func (in UpdateRemarkInput) Check(c Checker) { c.Text("remark", &in.Remark, maxRemark) }

// Check implements Input.
func (CancelOrderInput) Check(Checker) {}

// Check implements Input.
func (in OrderFilter) Check(c Checker) {
	c.Text("email", in.Email, maxEmail)
	c.Text("number", in.Number, MaxName)
}
