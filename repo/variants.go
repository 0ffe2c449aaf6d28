package repo

import (
	"context"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"oncecart/models"
)

// VariantsByID are those of the variants that the caller may see.
func (s *Shop) VariantsByID(ctx context.Context, caller models.Caller, ids []int64) ([]*models.Variant, error) {
	return all[models.Variant](ctx, s.products(caller).
		Join("JOIN products AS product ON product.id = variant.product_id").Where("variant.id IN (?)", bun.List(ids)))
}

// VariantsOfProducts is the same page of each product's variants, in one statement.
func (s *Shop) VariantsOfProducts(ctx context.Context, productIDs []int64, page models.Page) (map[int64]*models.VariantConnection, error) {
	var variants []*models.Variant
	err := s.db.NewRaw(`SELECT variant.* FROM unnest(?::bigint[]) AS product (id), LATERAL (
			SELECT * FROM variants WHERE product_id = product.id AND id > ? ORDER BY id LIMIT ?) AS variant`,
		pgdialect.Array(productIDs), page.After.ID, page.Limit()).Scan(ctx, &variants)
	byProduct := map[int64][]*models.Variant{}
	for _, variant := range variants {
		byProduct[variant.ProductID] = append(byProduct[variant.ProductID], variant)
	}
	pages := make(map[int64]*models.VariantConnection, len(productIDs))
	for _, id := range productIDs {
		pages[id] = models.NewConnection(page, byProduct[id], func(v *models.Variant) models.Cursor { return models.Cursor{ID: v.ID} })
	}
	return pages, err
}
