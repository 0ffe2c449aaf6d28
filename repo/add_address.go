package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// AddAddress adds an entry to the caller's address book.
func (s *Shop) AddAddress(ctx context.Context, tx *mutation.Tx, call models.Call, in models.AddAddressInput) (int64, error) {
	if _, err := lockCustomer(ctx, tx, call.CustomerID); err != nil {
		return 0, err
	}
	count, err := tx.NewSelect().Table("saved_addresses").Where("customer_id = ?", call.CustomerID).Count(ctx)
	if err != nil {
		return 0, err
	}
	if count >= models.MaxSavedAddresses {
		return 0, models.Refuse(models.ErrorCodeInvalidState, "An address book holds %d addresses. Remove one first.", models.MaxSavedAddresses)
	}
	entry := &models.SavedAddress{
		CustomerID: call.CustomerID, Address: in.Address.Normalized(),
		IsDefaultShipping: models.Or(in.IsDefaultShipping, count == 0), IsDefaultBilling: models.Or(in.IsDefaultBilling, count == 0),
	}
	if err := yieldDefaults(ctx, tx, entry); err != nil {
		return 0, err
	}
	_, err = tx.NewInsert().Model(entry).Exec(ctx)
	return entry.ID, err
}
