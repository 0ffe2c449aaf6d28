package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// RemoveCollectionProducts takes products out of a collection. One that is not there is passed over.
func (s *Shop) RemoveCollectionProducts(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.RemoveCollectionProductsInput) (int64, error) {
	return changeMembers(ctx, tx, `DELETE FROM collection_products WHERE collection_id = $1 AND product_id = ANY($2)`, in.CollectionID, in.ProductIds)
}
