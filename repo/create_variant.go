package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// CreateVariant adds a variant to a product.
func (s *Shop) CreateVariant(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.CreateVariantInput) (int64, error) {
	product, err := reviseProduct(ctx, tx, models.KindProduct.Row(in.ProductID))
	if err != nil {
		return 0, err
	} else if product == nil {
		return 0, models.NotFound("product").At("productId")
	}
	variant := in.Variant.Variant(s.Currency)
	product.AddVariant(variant)
	err = s.saveRevision(ctx, tx, product, "variant", "options")
	return variant.ID, err
}
