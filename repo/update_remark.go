package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// UpdateRemark replaces an order's remark, if the order is still as the editor saw it.
func (s *Shop) UpdateRemark(ctx context.Context, tx *mutation.Tx, call models.Call, in models.UpdateRemarkInput) (int64, error) {
	order := &models.Order{ID: models.KindOrder.Row(in.OrderID)}
	edit := tx.NewUpdate().Model(order).Set("remark = ?", in.Remark)
	if err := editVersioned(ctx, tx, edit, in.ExpectedVersion, "order", ownedBy(call.Caller)); err != nil {
		return order.ID, err
	}
	if err := loadLines(ctx, tx.Conn, order); err != nil {
		return 0, err
	}
	tx.Emit(order.Event("order.updated", s.Currency))
	return order.ID, nil
}
