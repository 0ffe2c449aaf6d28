package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// DisableCoupon stops a coupon. Orders under way either have it already or will not get it.
func (s *Shop) DisableCoupon(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.DisableCouponInput) (int64, error) {
	coupon, err := lockOne[models.Coupon](ctx, tx, couponRows, models.KindCoupon.Row(in.CouponID))
	switch {
	case err != nil:
		return 0, err
	case coupon == nil:
		return 0, models.NotFound("coupon").At("couponId")
	case !coupon.Disabled:
		coupon.Disabled = true
		coupon.EventSequence++
		updateCoupons.Queue(tx.Tx, coupon)
		tx.Emit(coupon.Event("coupon.disabled"))
	}
	return coupon.ID, nil
}
