package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// CreateProduct adds a product, its variants and their opening stock.
func (s *Shop) CreateProduct(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.CreateProductInput) (int64, error) {
	product := models.NewProduct(tx.Now)
	if err := editProduct(product, in.Edit()); err != nil {
		return 0, err
	}
	for _, variant := range in.Variants {
		product.AddVariant(variant.Variant(s.Currency))
	}
	if err := product.SettleVariants("variants"); err != nil {
		return 0, err
	}
	if err := insertProducts(ctx, tx.Tx, product); err != nil {
		return 0, unlessHandleTaken(err, "product")
	}
	tx.Emit(product.Event("product.created"))
	return product.ID, nil
}
