package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// RemoveAddress takes an entry out of the caller's address book.
func (s *Shop) RemoveAddress(ctx context.Context, tx *mutation.Tx, call models.Call, in models.RemoveAddressInput) (int64, error) {
	entry, err := lockOwnAddress(ctx, tx, call, in.AddressID)
	if err == nil {
		_, err = tx.NewDelete().Model(entry).WherePK().Exec(ctx)
	}
	return call.CustomerID, err
}
