package resolvers

import (
	"context"
	"oncecart/models"
)

func (r *customerResolver) Coupons(ctx context.Context, obj *models.Customer, first *int32, after *string) (*models.Connection[models.IssuedCoupon], error) {
	page, err := models.ParsePage("wallet", first, after)
	if err != nil {
		return nil, err
	}
	return loadCustomerPage(ctx, &requestOf(ctx).wallets, obj.ID, page, r.shop.Wallets)
}

func (r *mutationResolver) CreateCoupon(ctx context.Context, input models.CreateCouponInput) (*models.CouponPayload, error) {
	return couponPayload(ctx, run(ctx, input, r.shop.CreateCoupon))
}

func (r *mutationResolver) DisableCoupon(ctx context.Context, input models.DisableCouponInput) (*models.CouponPayload, error) {
	return couponPayload(ctx, run(ctx, input, r.shop.DisableCoupon))
}

func (r *mutationResolver) ClaimCoupon(ctx context.Context, input models.ClaimCouponInput) (*models.ClaimCouponPayload, error) {
	result := r.shop.ClaimCoupon(ctx, begin(ctx), input)
	issued, err := subject(ctx, result, asReader(r.shop.IssuedCoupon))
	return &models.ClaimCouponPayload{Payload: result.Payload, IssuedCoupon: issued}, err
}

func (r *queryResolver) Coupons(ctx context.Context, first *int32, after *string, code *string) (*models.Connection[models.Coupon], error) {
	page, err := models.ParsePage("coupons", first, after)
	if err != nil {
		return nil, err
	}
	return r.shop.Coupons(ctx, page, code)
}
