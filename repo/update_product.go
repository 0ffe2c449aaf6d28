package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// UpdateProduct edits a product, if it is still as the editor saw it.
func (s *Shop) UpdateProduct(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.UpdateProductInput) (int64, error) {
	product, err := reviseProduct(ctx, tx, models.KindProduct.Row(in.ProductID))
	if err != nil {
		return 0, err
	} else if product == nil {
		return 0, models.NotFound("product").At("productId")
	}
	if err := claimVersion(tx, &product.Version, in.ExpectedVersion, "product"); err != nil {
		return product.ID, err
	}
	if err := editProduct(product.Product, in.Edit()); err != nil {
		return product.ID, err
	}
	for i, given := range in.VariantOptions {
		variant := product.Variant(models.KindVariant.Row(given.VariantID))
		if variant == nil {
			return product.ID, models.NotFound("variant of this product").At("variantOptions", i, "variantId")
		}
		variant.SetOptions(given.Options)
	}
	return product.ID, s.saveRevision(ctx, tx, product, "variantOptions")
}
