package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// UpdateCollection edits a collection, if it is still as the editor saw it.
func (s *Shop) UpdateCollection(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.UpdateCollectionInput) (int64, error) {
	collection, err := lockCollection(ctx, tx, in.CollectionID)
	if err != nil {
		return 0, err
	}
	if err := claimVersion(tx, &collection.Version, in.ExpectedVersion, "collection"); err != nil {
		return collection.ID, err
	}
	if err := editCollection(collection, in.Edit()); err != nil {
		return collection.ID, err
	}
	if in.Image.IsSet() {
		collection.Image = in.Image.Value().Tidied()
	}
	return collection.ID, saveCollection(ctx, tx, collection)
}
