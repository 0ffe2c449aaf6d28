package repo

import (
	"context"

	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

var errHandleTaken = models.Refuse(models.ErrorCodeInvalidInput, "Another product has this handle.").At("handle")

// CreateProduct adds a product, its variants and their opening stock.
func (s *Shop) CreateProduct(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.CreateProductInput) (int64, error) {
	product := &models.Product{
		Handle: in.Handle, Title: in.Title, Description: models.Or(in.Description, ""),
		Status: models.Or(in.Status, models.ProductStatusActive), Version: 1, EventSequence: 1,
	}
	if _, err := tx.NewInsert().Model(product).Exec(ctx); db.Violates(err, "products_handle") {
		return 0, errHandleTaken
	} else if err != nil {
		return 0, err
	}

	variants := make([]*models.Variant, len(in.Variants))
	for i, variant := range in.Variants {
		variants[i] = variant.Variant(product.ID, s.Currency)
	}
	if _, err := tx.NewInsert().Model(&variants).Returning("id").Exec(ctx); err != nil {
		return 0, err
	}
	var opening []*models.StockMovement
	for _, variant := range variants {
		if variant.Stock != 0 {
			opening = append(opening, &models.StockMovement{VariantID: variant.ID, Delta: variant.Stock, Reason: models.StockInitial})
		}
	}
	insertStockMovements.Queue(tx.Tx, opening...)
	tx.Emit(product.Event("product.created"))
	return product.ID, nil
}
