package models

import "time"

func notApplicable(format string, args ...any) Refusal {
	return Refuse(ErrorCodeCouponNotApplicable, format, args...)
}

// whyNotOffered holds for claims and uses alike.
func (m *Market) whyNotOffered(buyer *Customer, coupon *Coupon) Refusal {
	if coupon == nil || coupon.Disabled {
		return notApplicable("There is no such coupon.")
	}
	if coupon.EndsAt != nil && !m.Now.Before(*coupon.EndsAt) {
		return notApplicable("The coupon has expired.")
	}
	if lack := m.barred(buyer, coupon.PerCustomerLimit != nil || coupon.RequiresClaim); lack != "" {
		return notApplicable("The coupon needs %s.", lack)
	}
	return nil
}

// whyNoneLeft applies the limits, to whichever of claims and uses they count.
func (m *Market) whyNoneLeft(buyer *Customer, coupon *Coupon) Refusal {
	switch {
	case !m.allows(buyer, coupon.GlobalID(), coupon.PerCustomerLimit, 1):
		return Refuse(ErrorCodeCouponLimitReached, "The coupon allows %d for each customer.", *coupon.PerCustomerLimit)
	case coupon.Exhausted():
		return Refuse(ErrorCodeCouponExhausted, "The coupon has run out.")
	default:
		return nil
	}
}

func (m *Market) whyNotRedeemed(buyer *Customer, coupon *Coupon, subtotal Money) Refusal {
	switch refusal, currency := m.whyNotOffered(buyer, coupon), m.Rules.Currency; {
	case refusal != nil:
		return refusal
	case coupon.StartsAt != nil && m.Now.Before(*coupon.StartsAt):
		return notApplicable("The coupon is valid from %s.", coupon.StartsAt.UTC().Format(time.RFC3339))
	case subtotal < Or(coupon.MinimumSubtotal, 0):
		return notApplicable("The coupon needs goods of at least %s %s.", currency.Format(*coupon.MinimumSubtotal), currency.Code)
	case !coupon.RequiresClaim:
		return m.whyNoneLeft(buyer, coupon)
	case len(m.Wallets[AllowanceKey{buyer.ID, coupon.GlobalID()}]) == 0:
		return notApplicable("The coupon must be claimed first, once for each use.")
	default:
		return nil
	}
}

func (m *Market) redeem(buyer *Customer, coupon *Coupon, order *Order) {
	coupon.Uses++
	m.Changes.Coupons = append(m.Changes.Coupons, coupon)
	if !coupon.RequiresClaim {
		m.takeAllowance(buyer, coupon.GlobalID(), coupon.PerCustomerLimit, 1)
		return
	}
	key := AllowanceKey{buyer.ID, coupon.GlobalID()}
	issued := m.Wallets[key][0]
	issued.OrderID = &order.ID // which is given later
	m.Wallets[key], m.Changes.Redeemed = m.Wallets[key][1:], append(m.Changes.Redeemed, issued)
}

// Claim issues a coupon to a buyer, or changes nothing.
func (m *Market) Claim(buyerID int64, code string) (*IssuedCoupon, error) {
	buyer, coupon := m.Buyers[buyerID], m.Coupons[code]
	if refusal := m.whyNotOffered(buyer, coupon); refusal != nil {
		return nil, refusal.At("code")
	}
	if !coupon.RequiresClaim {
		return nil, notApplicable("The coupon needs no claim. Give its code with the order.").At("code")
	}
	if refusal := m.whyNoneLeft(buyer, coupon); refusal != nil {
		return nil, refusal.At("code")
	}
	coupon.Claims++
	m.Changes.Coupons = append(m.Changes.Coupons, coupon)
	m.takeAllowance(buyer, coupon.GlobalID(), coupon.PerCustomerLimit, 1)
	return &IssuedCoupon{CouponID: coupon.ID, CustomerID: buyerID, CreatedAt: m.Now, Coupon: coupon}, nil
}
