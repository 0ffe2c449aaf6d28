package models

import (
	"math"
	"strings"
	"time"
)

const maxCouponCode = 64

// The kinds of coupons' ids.
const (
	KindCoupon       Kind = "coupon"
	KindIssuedCoupon Kind = "issuedCoupon"
)

// Coupon is a discount that a code gives.
type Coupon struct {
	ID                           int64 `bun:",pk,autoincrement"`
	Code                         string
	ShareOff                     *Share
	AmountOff                    *Money
	FreeShipping                 bool
	MinimumSubtotal              *Money
	StartsAt, EndsAt             *time.Time
	TotalLimit, PerCustomerLimit *int32
	RequiresClaim, Disabled      bool
	Claims, Uses                 int64
	EventSequence                int64
}

// IssuedCoupon is one claim.
type IssuedCoupon struct {
	ID                   int64 `bun:",pk"`
	CouponID, CustomerID int64
	OrderID              *int64
	CreatedAt            time.Time
	Key                  string
	Fingerprint          []byte

	Coupon *Coupon `bun:"-"`
}

// The API's containers of coupons.
type (
	CouponConnection       = Connection[Coupon]
	CouponEdge             = Edge[Coupon]
	IssuedCouponConnection = Connection[IssuedCoupon]
	IssuedCouponEdge       = Edge[IssuedCoupon]
	CouponPayload          struct {
		Payload
		Coupon *Coupon
	}
	ClaimCouponPayload struct {
		Payload
		IssuedCoupon *IssuedCoupon
	}
)

// CouponCode is a code as it is stored and matched.
func CouponCode(typed string) string { return strings.ToUpper(strings.TrimSpace(typed)) }

// GlobalID implements Node.
func (c *Coupon) GlobalID() ID { return KindCoupon.ID(c.ID) }

// PercentOff is ShareOff as the API writes it.
func (c *Coupon) PercentOff() *Decimal {
	if c.ShareOff == nil {
		return nil
	}
	return new(c.ShareOff.Percent())
}

// Exhausted reports whether the total limit is reached.
func (c *Coupon) Exhausted() bool {
	return c.TotalLimit != nil && max(c.Claims, c.Uses) >= int64(*c.TotalLimit)
}

func (c *Coupon) discount(subtotal Money) Money {
	if c.ShareOff != nil {
		return Prorate(subtotal, *c.ShareOff, wholeShare)
	}
	return min(Or(c.AmountOff, 0), subtotal)
}

// Event describes the coupon at its current EventSequence.
func (c *Coupon) Event(name string) Event {
	return Event{Type: name, Subject: c.GlobalID(), Sequence: c.EventSequence,
		Data: map[string]any{"code": c.Code, "claims": c.Claims, "uses": c.Uses, "disabled": c.Disabled}}
}

// GlobalID implements Node.
func (i *IssuedCoupon) GlobalID() ID { return KindIssuedCoupon.ID(i.ID) }

// Used reports whether an order has it.
func (i *IssuedCoupon) Used() bool { return i.OrderID != nil }

// Event tells of the claim.
func (i *IssuedCoupon) Event() Event {
	return Event{Type: "coupon.claimed", Subject: i.GlobalID(), Sequence: 1,
		Data: map[string]ID{"couponId": KindCoupon.ID(i.CouponID), "customerId": KindCustomer.ID(i.CustomerID)}}
}

// Check implements Input.
func (in CreateCouponInput) Check(c Checker) {
	code := CouponCode(in.Code)
	if code == "" {
		c.Fail("code", "must not be blank")
	}
	c.Text("code", &code, maxCouponCode)
	c.Percent("percentOff", in.PercentOff)
	c.Money("amountOff", in.AmountOff)
	switch {
	case in.PercentOff != nil && in.AmountOff != nil:
		c.Fail("amountOff", "must not be given together with percentOff")
	case in.PercentOff == nil && in.AmountOff == nil && !Or(in.FreeShipping, false):
		c.Fail("percentOff", "or amountOff or freeShipping is needed")
	case Or(in.PercentOff, "") == "0":
		c.Fail("percentOff", "must be over 0")
	case Or(in.AmountOff, "") == "0":
		c.Fail("amountOff", "must be over 0")
	}
	c.Money("minimumSubtotal", in.MinimumSubtotal)
	c.window(in.StartsAt, in.EndsAt)
	c.Range("totalLimit", in.TotalLimit, 1, math.MaxInt32)
	c.Range("perCustomerLimit", in.PerCustomerLimit, 1, math.MaxInt32)
}

// window also keeps out years that PostgreSQL cannot store, and Go's zero time, which the API would write as null.
func (c Checker) window(startsAt, endsAt *time.Time) {
	switch epoch := time.Unix(0, 0); {
	case startsAt != nil && startsAt.Before(epoch):
		c.Fail("startsAt", "must be in 1970 or later")
	case endsAt != nil && endsAt.Sub(Or(startsAt, epoch)) < time.Millisecond:
		c.Fail("endsAt", "must be after startsAt")
	}
}

// Coupon is the new coupon.
func (in CreateCouponInput) Coupon(currency Currency) *Coupon {
	coupon := &Coupon{
		Code: CouponCode(in.Code), AmountOff: currency.OptionalMoney(in.AmountOff), FreeShipping: Or(in.FreeShipping, false),
		MinimumSubtotal: currency.OptionalMoney(in.MinimumSubtotal), StartsAt: in.StartsAt, EndsAt: in.EndsAt,
		TotalLimit: in.TotalLimit, PerCustomerLimit: in.PerCustomerLimit, RequiresClaim: Or(in.RequiresClaim, false), EventSequence: 1,
	}
	if in.PercentOff != nil {
		coupon.ShareOff = new(ShareOf(*in.PercentOff))
	}
	return coupon
}

// Check implements Input.
func (DisableCouponInput) Check(Checker) {}

// Check implements Input.
func (in ClaimCouponInput) Check(c Checker) { c.Name("code", &in.Code) }
