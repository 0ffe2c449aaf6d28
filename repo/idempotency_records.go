package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// maxFoundRecords is past the number of mutations. Only the archive can hold a key twice for one of them.
const maxFoundRecords = 200

// IdempotencyRecords finds a key of a customer's, or with no customer of staff's. It asks for the caller because
// an index on the key alone would tax every order.
func (s *Shop) IdempotencyRecords(ctx context.Context, key string, customer *models.ID) (records []models.KeyRecord, _ error) {
	if err := mutation.CheckKey(key); err != nil {
		return nil, err
	}
	caller := models.Staff.CustomerID
	if customer != nil {
		if caller = models.KindCustomer.Row(*customer); caller == 0 {
			return nil, models.Refuse(models.ErrorCodeInvalidInput, "customerId is not a customer's id.").At("customerId")
		}
	}
	const found = `SELECT scope AS mutation, status, object_id, errors AS user_errors, trace_id, created_at`
	err := s.db.NewRaw(found+`, false AS archived FROM idempotency_records WHERE caller_id = ?0 AND key = ?1
		UNION ALL `+found+`, true FROM idempotency_archive WHERE caller_id = ?0 AND key = ?1
			AND hashtextextended(key, caller_id) = hashtextextended(?1, ?0)
		ORDER BY created_at LIMIT ?2`, caller, key, maxFoundRecords).Scan(ctx, &records)
	return records, err
}
