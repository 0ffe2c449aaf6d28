package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// SetCartCoupon gives a cart a coupon that applies to it now, in place of any other.
func (s *Shop) SetCartCoupon(ctx context.Context, origin mutation.Origin, in models.SetCartCouponInput) mutation.Result {
	if origin.Veto == nil {
		origin.Veto = s.limitCodes(ctx, origin.Caller, in.Code)
	}
	return mutation.Run(ctx, s.Runner, origin, in, s.setCartCoupon)
}

func (s *Shop) setCartCoupon(ctx context.Context, tx *mutation.Tx, call models.Call, in models.SetCartCouponInput) (int64, error) {
	return editCart(ctx, tx, call.Caller, in.CartID, func(cart *models.CartRow) error {
		if cart.CouponCode = nil; in.Code == nil {
			return nil
		}
		cart.CouponCode = new(models.CouponCode(*in.Code))
		pricing, err := s.priceIn(ctx, tx.Tx, cart.Purchase())
		if err == nil && pricing.Order.CouponID == nil {
			return pricing.Faults[:1].At("code") // the coupon's fault comes first
		}
		return err
	})
}
