package repo

import (
	"context"

	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

// UpdateProduct edits a product, if it is still as the editor saw it.
func (s *Shop) UpdateProduct(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.UpdateProductInput) (int64, error) {
	product := &models.Product{ID: models.KindProduct.Row(in.ProductID)}
	edit := tx.NewUpdate().Model(product).
		Set("handle = coalesce(?, handle)", in.Handle).
		Set("title = coalesce(?, title)", in.Title).
		Set("description = coalesce(?, description)", in.Description).
		Set("status = coalesce(?, status)", in.Status)
	if err := editVersioned(ctx, tx, edit, in.ExpectedVersion, "product", anyRow); db.Violates(err, "products_handle") {
		return product.ID, errHandleTaken
	} else if err != nil {
		return product.ID, err
	}
	tx.Emit(product.Event("product.updated"))
	return product.ID, nil
}
