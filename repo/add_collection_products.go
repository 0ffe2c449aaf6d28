package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

const appendToCollection = `INSERT INTO collection_products (collection_id, product_id, min_price, in_stock, status, title_key)
	SELECT $1, id, min_price, in_stock, status, title_key FROM products WHERE id = ANY($2) ORDER BY array_position($2, id)
	ON CONFLICT (product_id, collection_id) DO UPDATE SET position = excluded.position`

// AddCollectionProducts puts products at the end of a collection.
func (s *Shop) AddCollectionProducts(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.AddCollectionProductsInput) (int64, error) {
	return changeMembers(ctx, tx, appendToCollection, in.CollectionID, in.ProductIds)
}

// changeMembers runs a statement on a collection's id and some products' ids, under the collection's lock.
func changeMembers(ctx context.Context, tx *mutation.Tx, statement string, id models.ID, products []models.ID) (int64, error) {
	collection, err := lockCollection(ctx, tx, id)
	if err != nil {
		return 0, err
	}
	productIDs, err := lockMembers(ctx, tx, products)
	if err != nil {
		return collection.ID, err
	}
	tx.Queue(statement, collection.ID, productIDs)
	return collection.ID, saveCollection(ctx, tx, collection)
}
