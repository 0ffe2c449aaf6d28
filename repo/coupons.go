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
	issued, err := one[models.IssuedCoupon](ctx, s.db.NewSelect().Where("id = ?", id))
	if err != nil || issued == nil || !caller.CanSee(issued.CustomerID) {
		return nil, err
	}
	return issued, s.loadCoupons(ctx, issued)
}

// Wallets are the same page of each customer's unused claims, newest first.
func (s *Shop) Wallets(ctx context.Context, customerIDs []int64, page models.Page) (map[int64]*models.IssuedCouponConnection, error) {
	pages, issued, err := pagesOfCustomers(ctx, s, customerIDs, page,
		s.db.NewSelect().Table("issued_coupons").Where("customer_id = customer AND order_id IS NULL"),
		func(claim *models.IssuedCoupon) (int64, int64) { return claim.CustomerID, claim.ID })
	if err != nil || len(issued) == 0 {
		return pages, err
	}
	return pages, s.loadCoupons(ctx, issued...)
}

func (s *Shop) loadCoupons(ctx context.Context, issued ...*models.IssuedCoupon) error {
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
	return err
}
