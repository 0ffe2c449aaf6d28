package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// UpdateProfile changes the fields that are given, in one statement, so edits of different fields are all kept.
func (s *Shop) UpdateProfile(_ context.Context, tx *mutation.Tx, call models.Call, in models.UpdateProfileInput) (int64, error) {
	tx.Queue(`UPDATE customers SET
		first_name = nullif(coalesce(btrim($2), first_name), ''),
		last_name = nullif(coalesce(btrim($3), last_name), ''),
		phone = nullif(coalesce(btrim($4), phone), '')
		WHERE id = $1`, call.CustomerID, in.FirstName, in.LastName, in.Phone)
	return call.CustomerID, nil
}
