package repo

import (
	"context"

	"github.com/uptrace/bun"

	"oncecart/models"
)

// Coupon is for staff alone, or ids would give the codes away.
func (s *Shop) Coupon(ctx context.Context, caller models.Caller, id int64) (*models.Coupon, error) {
	return staffOnly[models.Coupon](ctx, s, caller, id)
}

func staffOnly[T any](ctx context.Context, s *Shop, caller models.Caller, id int64) (*T, error) {
	if !caller.IsStaff() {
		return nil, nil
	}
	return one[T](ctx, s.db.NewSelect().Where("id = ?", id))
}

// Coupons is a page of the coupons, newest first.
func (s *Shop) Coupons(ctx context.Context, page models.Page, code *string) (*models.CouponConnection, error) {
	query := s.db.NewSelect()
	if code != nil {
		if err := s.Runner.Check(models.ClaimCouponInput{Code: *code}); err != nil {
			return nil, err
		}
		query.Where("code = ?", models.CouponCode(*code))
	}
	coupons, err := all[models.Coupon](ctx, newestFirst(query, page))
	return models.NewConnection(page, coupons, func(c *models.Coupon) models.Cursor { return models.Cursor{ID: c.ID} }), err
}

// IssuedCoupon is nil if the caller can see no such claim.
func (s *Shop) IssuedCoupon(ctx context.Context, caller models.Caller, id int64) (*models.IssuedCoupon, error) {
	issued, err := s.issuedCoupons(ctx, s.db.NewSelect().Where("id = ?", id))
	if err != nil || len(issued) == 0 || !caller.CanSee(issued[0].CustomerID) {
		return nil, err
	}
	return issued[0], nil
}

// Wallet is a page of a customer's unused claims, newest first.
func (s *Shop) Wallet(ctx context.Context, customerID int64, page models.Page) (*models.IssuedCouponConnection, error) {
	issued, err := s.issuedCoupons(ctx, newestFirst(s.db.NewSelect().Where("customer_id = ? AND order_id IS NULL", customerID), page))
	return models.NewConnection(page, issued, func(i *models.IssuedCoupon) models.Cursor { return models.Cursor{ID: i.ID} }), err
}

func (s *Shop) issuedCoupons(ctx context.Context, query *bun.SelectQuery) ([]*models.IssuedCoupon, error) {
	issued, err := all[models.IssuedCoupon](ctx, query)
	if len(issued) == 0 {
		return nil, err
	}
	claimsOf, ids := map[int64][]*models.IssuedCoupon{}, make([]int64, len(issued))
	for i, claim := range issued {
		claimsOf[claim.CouponID], ids[i] = append(claimsOf[claim.CouponID], claim), claim.CouponID
	}
	coupons, err := all[models.Coupon](ctx, s.db.NewSelect().Where("id IN (?)", bun.List(ids)))
	for _, coupon := range coupons {
		for _, claim := range claimsOf[coupon.ID] {
			claim.Coupon = coupon
		}
	}
	return issued, err
}
