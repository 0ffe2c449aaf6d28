package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// CreateCollection adds a collection with its first products.
func (s *Shop) CreateCollection(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.CreateCollectionInput) (int64, error) {
	collection := &models.Collection{
		Content: models.Content{Status: models.ProductStatusActive, UpdatedAt: tx.Now}, Image: in.Image.Tidied(), Version: 1, EventSequence: 1,
	}
	if err := editCollection(collection, in.Edit()); err != nil {
		return 0, err
	}
	productIDs, err := lockMembers(ctx, tx, in.ProductIds)
	if err != nil {
		return 0, err
	}
	if _, err := tx.NewInsert().Model(collection).Returning("id").Exec(ctx); err != nil {
		return 0, unlessHandleTaken(err, "collection")
	}
	tx.Queue(appendToCollection, collection.ID, productIDs)
	tx.Emit(collection.Event("collection.created"))
	return collection.ID, nil
}
