package repo

import (
	"context"

	"github.com/uptrace/bun"

	"oncecart/models"
)

// products selects the products that the caller may see.
func (s *Shop) products(caller models.Caller) *bun.SelectQuery {
	query := s.db.NewSelect()
	if !caller.IsStaff() {
		query.Where("product.status = 'ACTIVE'")
	}
	return query
}

// ProductByHandle is nil if the caller can see no such product.
func (s *Shop) ProductByHandle(ctx context.Context, caller models.Caller, handle string) (*models.Product, error) {
	return one[models.Product](ctx, s.products(caller).Where("handle = ?", handle))
}

// ProductsByID are those of the products that the caller may see.
func (s *Shop) ProductsByID(ctx context.Context, caller models.Caller, ids []int64) ([]*models.Product, error) {
	return all[models.Product](ctx, s.products(caller).Where("id IN (?)", bun.List(ids)))
}

// Products is a page of the catalogue, newest first.
func (s *Shop) Products(ctx context.Context, caller models.Caller, page models.Page) (*models.ProductConnection, error) {
	products, err := all[models.Product](ctx, newestFirst(s.products(caller), page))
	return models.NewConnection(page, products, func(p *models.Product) models.Cursor { return models.Cursor{ID: p.ID} }), err
}
