package repo

import (
	"cmp"
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// UpdateAddress changes an entry of the caller's address book.
func (s *Shop) UpdateAddress(ctx context.Context, tx *mutation.Tx, call models.Call, in models.UpdateAddressInput) (int64, error) {
	entry, err := lockOwnAddress(ctx, tx, call, in.AddressID)
	if err != nil {
		return 0, err
	}
	entry.Address = cmp.Or(in.Address.Normalized(), entry.Address)
	entry.IsDefaultShipping = models.Or(in.IsDefaultShipping, entry.IsDefaultShipping)
	entry.IsDefaultBilling = models.Or(in.IsDefaultBilling, entry.IsDefaultBilling)
	if err := yieldDefaults(ctx, tx, entry); err != nil {
		return 0, err
	}
	_, err = tx.NewUpdate().Model(entry).WherePK().Exec(ctx)
	return entry.ID, err
}
