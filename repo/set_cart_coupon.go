package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// SetCartCoupon gives a cart a coupon that applies to it now, in place of any other.
func (s *Shop) SetCartCoupon(ctx context.Context, origin mutation.Origin, in models.SetCartCouponInput) mutation.Result {
	origin.Admit = func() error { return s.limitCodes(ctx, origin.Caller, in.Code) }
	return s.cartCoupons.Run(ctx, origin, in)
}

func chosenCoupon(in models.SetCartCouponInput) cartEdit {
	code := models.CouponCode(models.Or(in.Code, ""))
	return cartEdit{cartID: &in.CartID, brings: models.Purchase{CouponCode: code}, apply: func(cart *models.CartRow, m *models.Market) error {
		if cart.CouponCode = nil; in.Code == nil {
			return nil
		}
		cart.CouponCode = &code
		if pricing := m.Price(new(cart.Purchase())); pricing.Order.CouponID == nil {
			return pricing.Faults[:1].At("code") // the coupon's fault comes first
		}
		return nil
	}}
}
