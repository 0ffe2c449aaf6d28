package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// EraseCustomer is DeleteAccount for staff.
func (s *Shop) EraseCustomer(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.EraseCustomerInput) (int64, error) {
	customer, err := isolateCustomer(ctx, tx, models.KindCustomer.Row(in.CustomerID))
	switch {
	case err != nil:
		return 0, err
	case customer == nil:
		return 0, models.NotFound("customer").At("customerId")
	case customer.DeletedAt != nil:
		return customer.ID, nil
	default:
		return customer.ID, erase(ctx, tx, customer.ID)
	}
}

// isolateCustomer is lockCustomer that also keeps the customer's own writes out.
func isolateCustomer(ctx context.Context, tx *mutation.Tx, id int64) (*models.Customer, error) {
	if id == 0 { // to exclude that caller would be to exclude all staff
		return nil, nil
	}
	if err := tx.ExcludeCaller(ctx, id); err != nil {
		return nil, err
	}
	return lockCustomer(ctx, tx, id)
}

// erase removes what tells who an isolated customer is, and keeps the books. It refuses while an order
// is queued or open, since that still needs its address and may yet take or return money.
func erase(ctx context.Context, tx *mutation.Tx, id int64) error {
	// The queue is read before the orders, so a request that is settled meanwhile shows in one of them.
	if queued, err := tx.NewSelect().Table("order_queue").Where("owner_id = ?", id).Exists(ctx); err != nil {
		return err
	} else if queued {
		return models.Refuse(models.ErrorCodeInvalidState, "An order is waiting in the queue. It must be settled first.")
	}
	var orders []*models.Order
	if err := tx.NewSelect().Model(&orders).Column("id", "status").Where("owner_id = ?", id).Scan(ctx); err != nil {
		return err
	}
	orderIDs := make([]int64, len(orders))
	for i, order := range orders {
		if order.Status == models.OrderStatusAwaitingPayment || order.Status == models.OrderStatusConfirmed {
			return models.Refuse(models.ErrorCodeInvalidState, "Order %s is still open. It must be completed or cancelled first.", order.Number())
		}
		orderIDs[i] = order.ID
	}
	tx.Queue(`DELETE FROM carts WHERE owner_id = $1`, id)
	tx.Lock(orderRows, orderIDs...)
	// Fingerprints go too: they would confirm a guess at what was typed, and no session is left to retry.
	tx.Queue(`UPDATE orders SET email = '', remark = NULL, fingerprint = '', version = version + 1,
		shipping_address = `+taxPlaceOf("shipping_address")+`, billing_address = `+taxPlaceOf("billing_address")+` WHERE id = ANY($1)`, orderIDs)
	tx.Queue(`UPDATE point_entries SET note = NULL WHERE customer_id = $1 AND note IS NOT NULL`, id)
	tx.Queue(`UPDATE idempotency_records SET fingerprint = '' WHERE caller_id = $1`, id)
	tx.Queue(`DELETE FROM saved_addresses WHERE customer_id = $1`, id)
	tx.Queue(`DELETE FROM account_mails WHERE customer_id = $1`, id)
	tx.Queue(`DELETE FROM sessions WHERE customer_id = $1`, id)
	tx.Queue(`UPDATE customers SET deleted_at = now(), email = NULL, password_hash = NULL, first_name = NULL, last_name = NULL,
		phone = NULL, known_networks = NULL, email_verified_at = NULL WHERE id = $1`, id)
	return tx.Flush(ctx)
}

// taxPlaceOf is SQL for an address column with only what tax needs. The fields that it lacks read as empty.
func taxPlaceOf(column string) string {
	return `(SELECT json_object_agg(key, value) FROM jsonb_each(nullif(` + column + `::jsonb, 'null')) WHERE key IN ('countryCode', 'region'))`
}
