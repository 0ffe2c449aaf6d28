package repo

import (
	"context"
	"slices"

	"oncecart/internal/db"
	"oncecart/models"
)

const selectVariantProducts = `SELECT id, product_id FROM variants WHERE id = ANY($1)`

// VariantsByID are those of the variants that the caller may see.
func (s *Shop) VariantsByID(ctx context.Context, caller models.Caller, ids []int64) (variants []*models.Variant, _ error) {
	productIDs, err := s.variantProducts.get(ctx, caller, ids...)
	if err != nil {
		return nil, err
	}
	slices.Sort(productIDs)
	products, err := s.ProductsByID(ctx, caller, slices.Compact(productIDs))
	wanted := slices.Sorted(slices.Values(ids))
	for _, product := range products {
		for _, variant := range product.AllVariants {
			if _, ok := slices.BinarySearch(wanted, variant.ID); ok && (!variant.Archived || caller.IsStaff()) {
				variants = append(variants, &variant.Variant)
			}
		}
	}
	return variants, err
}

func fetchProductsOfVariants(ctx context.Context, from *db.DB, ids []int64) (productIDs map[int64]int64, _ error) {
	err := pipelined(ctx, from, func(tx *db.Tx) { productIDs = readPairs[int64, int64](tx, selectVariantProducts, ids) })
	return productIDs, err
}
