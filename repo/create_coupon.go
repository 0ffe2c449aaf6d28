package repo

import (
	"context"

	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

// CreateCoupon adds a coupon under a code that no other has.
func (s *Shop) CreateCoupon(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.CreateCouponInput) (int64, error) {
	coupon := in.Coupon(s.Currency)
	if _, err := tx.NewInsert().Model(coupon).Returning("id").Exec(ctx); db.Violates(err, "coupons_code") {
		return 0, models.Refuse(models.ErrorCodeInvalidInput, "Another coupon has this code.").At("code")
	} else if err != nil {
		return 0, err
	}
	tx.Emit(coupon.Event("coupon.created"))
	return coupon.ID, nil
}
