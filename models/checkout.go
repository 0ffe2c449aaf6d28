package models

import (
	"encoding/base64"
	"strings"
)

// Limits on what one order holds.
const (
	MaxLines    = 250
	MaxQuantity = 1_000_000
)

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

// Shelf is the variants that checkout is deciding on, by id.
type Shelf map[int64]*Sellable

// Check implements Input.
func (in PlaceOrderInput) Check(c Checker) {
	if c.Count("lines", len(in.Lines), 1, MaxLines) {
		for i, line := range in.Lines {
			c.In("lines", i).Range("quantity", &line.Quantity, 1, MaxQuantity)
		}
	}
	c.Email("email", in.Email)
	c.Address("shippingAddress", in.ShippingAddress)
	c.Text("remark", in.Remark, maxRemark)
}

// Sell decides one order. If it can have all of its lines their stock leaves the shelf; if not, nothing does.
func (s Shelf) Sell(buyer *Customer, in PlaceOrderInput) (*Order, error) {
	order := &Order{
		OwnerID: buyer.ID, PlacerID: buyer.ID, Status: OrderStatusAwaitingPayment, Version: 1,
		Email: strings.TrimSpace(Or(in.Email, Or(buyer.Email, ""))), ShippingAddress: in.ShippingAddress.Normalized(), Remark: in.Remark,
	}
	if order.Email == "" {
		return nil, Refuse(ErrorCodeInvalidInput, "email is needed from a guest.").At("email")
	}
	var refusal Refusal
	wanted := map[int64]int64{}
	for i, line := range in.Lines {
		variant := s[KindVariant.Row(line.VariantID)]
		if variant == nil {
			refusal = append(refusal, NotFound("variant").At("lines", i, "variantId")...)
			continue
		}
		if variant.RequiresShipping && order.ShippingAddress == nil {
			return nil, Refuse(ErrorCodeInvalidInput, "shippingAddress is needed.").At("shippingAddress")
		}
		cost, ok := variant.Price.Times(line.Quantity)
		if order.Subtotal += cost; !ok || order.Subtotal > MaxMoney {
			return nil, Refuse(ErrorCodeInvalidInput, "quantity makes the total too large.").At("lines", i, "quantity")
		}
		if wanted[variant.ID] += int64(line.Quantity); !variant.CanSell(wanted[variant.ID]) {
			refusal = append(refusal, Refuse(ErrorCodeOutOfStock, "Only %d left.", variant.Stock).At("lines", i, "quantity").For(variant.ID)...)
		}
		order.Lines = append(order.Lines, &OrderLine{
			Position: int32(i), VariantID: variant.ID, Title: variant.LineTitle(), SKU: variant.SKU,
			Quantity: line.Quantity, UnitPrice: variant.Price, Total: cost, TookStock: variant.Tracked, RequiresShipping: variant.RequiresShipping,
		})
	}
	if refusal != nil {
		return nil, refusal
	}
	order.Total = order.Subtotal
	for _, line := range order.Lines {
		if line.TookStock {
			s[line.VariantID].Stock -= int64(line.Quantity)
		}
	}
	return order, nil
}

// KindOrderRequest is the kind of a request's id.
const KindOrderRequest Kind = "orderRequest"

// OrderRequest is a request for an order, known by its key.
type OrderRequest struct {
	ClientMutationID string
	Status           OrderRequestStatus
	UserErrors       []UserError
	OrderID          int64
}

// GlobalID implements Node. Like the key that it is made of, it is scoped to the caller.
func (r *OrderRequest) GlobalID() ID {
	return ID(string(KindOrderRequest) + "_" + base64.RawURLEncoding.EncodeToString([]byte(r.ClientMutationID)))
}

// KeyOfOrderRequest undoes OrderRequest.GlobalID. A malformed id gives a key that was never used.
func KeyOfOrderRequest(id ID) string {
	_, encoded := id.Split()
	key, _ := base64.RawURLEncoding.DecodeString(encoded)
	return string(key)
}
