package repo

import (
	"context"
	"errors"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// mergeGuest hands a guest's things to the account that they signed in to, keys included, so that a
// retry under the new token is still a replay. Nothing is left of the guest, so a second merge moves nothing.
func mergeGuest(ctx context.Context, tx *mutation.Tx, guest models.Caller, customerID int64) error {
	guestID := guest.CustomerID
	if err := tx.ExcludeCaller(ctx, guestID); err != nil {
		return err
	}
	if err := checkSession(ctx, tx, guest); errors.Is(err, models.ErrBadToken) {
		return nil // a token that was logged out claims nothing
	} else if err != nil {
		return err
	}
	tx.Lock(customerRows, guestID, customerID)
	tx.Queue(`UPDATE carts SET owner_id = $2 WHERE owner_id = $1`, guestID, customerID)
	tx.Queue(`UPDATE orders SET owner_id = $2 WHERE owner_id = $1`, guestID, customerID)
	tx.Queue(`UPDATE order_queue SET owner_id = $2 WHERE owner_id = $1`, guestID, customerID)
	tx.Queue(`WITH moved AS (DELETE FROM idempotency_records WHERE caller_id = $1 RETURNING *)
		INSERT INTO idempotency_records (caller_id, key, scope, fingerprint, status, object_id, errors, trace_id, created_at)
		SELECT $2, key, scope, fingerprint, status, object_id, errors, trace_id, created_at FROM moved
		ON CONFLICT DO NOTHING`, guestID, customerID)
	tx.Queue(`DELETE FROM customers WHERE id = $1`, guestID)
	return tx.Flush(ctx)
}
