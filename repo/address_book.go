package repo

import (
	"context"

	"github.com/uptrace/bun"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// SavedAddress is nil if the caller can see no such entry.
func (s *Shop) SavedAddress(ctx context.Context, caller models.Caller, id int64) (*models.SavedAddress, error) {
	entry, err := one[models.SavedAddress](ctx, s.db.NewSelect().Where("id = ?", id))
	if entry == nil || !caller.CanSee(entry.CustomerID) {
		return nil, err
	}
	return entry, err
}

// AddressBooks are the entries of customers whom the caller was allowed to see, oldest first.
func (s *Shop) AddressBooks(ctx context.Context, customerIDs []int64) (map[int64][]models.SavedAddress, error) {
	entries, err := all[models.SavedAddress](ctx, s.db.NewSelect().Where("customer_id IN (?)", bun.List(customerIDs)).Order("id"))
	books := make(map[int64][]models.SavedAddress, len(customerIDs))
	for _, entry := range entries {
		books[entry.CustomerID] = append(books[entry.CustomerID], *entry)
	}
	return books, err
}

// lockOwnAddress locks the caller's address book, by its owner's row, and reads the entry that addressId names.
func lockOwnAddress(ctx context.Context, tx *mutation.Tx, call models.Call, id models.ID) (*models.SavedAddress, error) {
	if _, err := lockCustomer(ctx, tx, call.CustomerID); err != nil {
		return nil, err
	}
	entry, err := one[models.SavedAddress](ctx, tx.NewSelect().Where("id = ? AND customer_id = ?", models.KindSavedAddress.Row(id), call.CustomerID))
	if entry == nil && err == nil {
		return nil, models.NotFound("address").At("addressId")
	}
	return entry, err
}

// yieldDefaults takes from the book's other entries the defaults that this one is about to have.
func yieldDefaults(ctx context.Context, tx *mutation.Tx, entry *models.SavedAddress) error {
	tx.Queue(`UPDATE saved_addresses SET is_default_shipping = is_default_shipping AND NOT $2, is_default_billing = is_default_billing AND NOT $3
		WHERE customer_id = $1 AND (is_default_shipping AND $2 OR is_default_billing AND $3)`,
		entry.CustomerID, entry.IsDefaultShipping, entry.IsDefaultBilling)
	return tx.Flush(ctx)
}
