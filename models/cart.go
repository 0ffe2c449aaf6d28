package models

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/uptrace/bun"
)

// The kinds of a cart's ids.
const (
	KindCart     Kind = "cart"
	KindCartLine Kind = "cartLine"
)

// CartRow is what is stored of a cart. It holds no prices.
type CartRow struct {
	bun.BaseModel `bun:"carts"`

	ID               int64 `bun:",pk"`
	OwnerID          int64
	Items            []Item `bun:"type:json"`
	Email            *string
	ShippingAddress  *Address `bun:"type:json"`
	BillingAddress   *Address `bun:"type:json"`
	ShippingMethodID *int64
	CouponCode       *string
	OrderID          *int64
	UpdatedAt        time.Time
}

// Cart is a cart at today's prices.
type Cart struct {
	*CartRow
	Totals
	Lines           []CartLine
	TotalQuantity   int32
	ShippingOptions []ShippingOption
	ShippingMethod  *ShippingMethod
	Notices         []UserError
}

// CartLine is an item at today's price.
type CartLine struct {
	Item                Item
	cartID              int64
	Title               string
	Notice              *UserError
	UnitPrice, Subtotal *Money
}

// CartPayload is the answer to a change of a cart.
type CartPayload struct {
	Payload
	Cart *Cart
}

// GlobalID implements Node.
func (c *CartRow) GlobalID() ID { return KindCart.ID(c.ID) }

// GlobalID implements Node.
func (l *CartLine) GlobalID() ID {
	return KindCartLine.ID(l.cartID) + ID("_"+strconv.FormatInt(l.Item.VariantID, 10))
}

// CartOfLine is the id of the cart that a line's id belongs to.
func CartOfLine(line ID) int64 {
	return KindCartLine.Row(line[:max(strings.LastIndexByte(string(line), '_'), 0)])
}

// Line finds one of the cart's lines, or nil.
func (c *Cart) Line(id ID) *CartLine {
	for i := range c.Lines {
		if c.Lines[i].GlobalID() == id {
			return &c.Lines[i]
		}
	}
	return nil
}

// VariantID is the global id of the line's variant.
func (l *CartLine) VariantID() ID { return KindVariant.ID(l.Item.VariantID) }

// Quantity is the line's units.
func (l *CartLine) Quantity() int32 { return l.Item.Quantity }

// Available reports whether the line can be ordered.
func (l *CartLine) Available() bool { return l.Notice == nil }

// Purchase is what the cart asks for.
func (c *CartRow) Purchase() Purchase {
	return Purchase{
		BuyerID: c.OwnerID, CartID: &c.ID, Items: c.Items, Email: c.Email, ShippingAddress: c.ShippingAddress,
		BillingAddress: c.BillingAddress, ShippingMethodID: c.ShippingMethodID, CouponCode: Or(c.CouponCode, ""),
	}
}

// Open refuses a cart, which may be nil, unless the caller can still edit or order it.
func (c *CartRow) Open(caller Caller) error {
	switch {
	case c == nil || !caller.CanSee(c.OwnerID):
		return NotFound("cart").At("cartId")
	case c.OrderID != nil:
		return Refuse(ErrorCodeCartAlreadyOrdered, "The cart has already been ordered.").At("cartId")
	default:
		return nil
	}
}

// PriceCart prices what can be ordered of a cart, and says why the rest cannot.
func (m *Market) PriceCart(row *CartRow) *Cart {
	p := m.Price(new(row.Purchase()))
	cart := &Cart{
		CartRow: row, Totals: p.Order.Totals, Lines: make([]CartLine, len(row.Items)),
		ShippingOptions: p.ShippingOptions, ShippingMethod: p.ShippingMethod, Notices: slices.Concat(p.Unavailable, p.Faults),
	}
	priced, unavailable := p.Order.Lines, p.Unavailable
	for i, item := range row.Items {
		line := CartLine{Item: item, cartID: row.ID, Title: item.Title}
		if len(priced) > 0 && int(priced[0].Position) == i {
			line.Title, line.UnitPrice, line.Subtotal = priced[0].Title, &priced[0].UnitPrice, new(priced[0].UnitPrice*Money(item.Quantity))
			priced = priced[1:]
		} else {
			line.Notice, unavailable = &unavailable[0], unavailable[1:]
		}
		cart.Lines[i] = line
		cart.TotalQuantity += item.Quantity
	}
	return cart
}

// AddLines adds units to those that the cart has.
func (c *CartRow) AddLines(lines []LineInput, shelf map[int64]*Sellable) error {
	return c.editLines(lines, shelf, func(had, given int32) int32 { return had + given })
}

// SetLines replaces the quantities of some variants.
func (c *CartRow) SetLines(lines []LineInput, shelf map[int64]*Sellable) error {
	return c.editLines(lines, shelf, func(_, given int32) int32 { return given })
}

func (c *CartRow) editLines(lines []LineInput, shelf map[int64]*Sellable, quantity func(had, given int32) int32) error {
	for i, line := range lines {
		id := KindVariant.Row(line.VariantID)
		at := slices.IndexFunc(c.Items, func(item Item) bool { return item.VariantID == id })
		if at < 0 {
			at, c.Items = len(c.Items), append(c.Items, Item{VariantID: id})
		}
		item := &c.Items[at]
		if item.Quantity = quantity(item.Quantity, line.Quantity); item.Quantity > MaxQuantity {
			return Refuse(ErrorCodeInvalidInput, "quantity would take the line past %d units.", MaxQuantity).At("lines", i, "quantity")
		}
		if variant := shelf[id]; variant != nil {
			item.Title = variant.LineTitle()
		} else if item.Quantity > 0 {
			return NotFound("variant").At("lines", i, "variantId")
		}
	}
	if c.Items = slices.DeleteFunc(c.Items, func(item Item) bool { return item.Quantity == 0 }); len(c.Items) > MaxLines {
		return Refuse(ErrorCodeInvalidInput, "lines would take the cart past %d lines.", MaxLines).At("lines")
	}
	return nil
}
