package repo

import (
	"context"
	"database/sql"
	"errors"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// AdjustPoints changes a customer's balance by one conditional statement.
func (s *Shop) AdjustPoints(ctx context.Context, tx *mutation.Tx, call models.Call, in models.AdjustPointsInput) (int64, error) {
	entry := &models.PointEntry{
		CustomerID: models.KindCustomer.Row(in.CustomerID), Delta: int64(in.Delta), Reason: models.PointReasonAdjusted,
		Note: in.Note, Key: &call.Key, Fingerprint: call.Fingerprint,
	}
	customer, err := one[models.Customer](ctx, tx.NewSelect().Where("id = ? AND email IS NOT NULL", entry.CustomerID))
	if err != nil {
		return 0, err
	} else if customer == nil {
		return 0, models.NotFound("account").At("customerId")
	}
	err = tx.NewRaw(`INSERT INTO point_balances (id, points) VALUES (?, ?)
		ON CONFLICT (id) DO UPDATE SET points = point_balances.points + excluded.points
		WHERE point_balances.points + excluded.points >= 0 OR excluded.points > 0 RETURNING points`, customer.ID, entry.Delta).
		Scan(ctx, &entry.Balance)
	if errors.Is(err, sql.ErrNoRows) || err == nil && entry.Balance < 0 && entry.Delta < 0 {
		return customer.ID, models.Refuse(models.ErrorCodeInsufficientPoints, "There are not that many points to take away.").At("delta")
	} else if err != nil {
		return 0, err
	}
	_, err = tx.NewInsert().Model(entry).Exec(ctx)
	return customer.ID, err
}
