package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// CancelOrder calls an order off and returns its stock.
func (s *Shop) CancelOrder(ctx context.Context, tx *mutation.Tx, call models.Call, in models.CancelOrderInput) (int64, error) {
	order, err := lockOwnOrder(ctx, tx, call.Caller, in.OrderID)
	if err != nil {
		return 0, err
	}
	if order.Status != models.OrderStatusAwaitingPayment {
		return order.ID, models.Refuse(models.ErrorCodeInvalidState, "An order that is %s cannot be cancelled.", order.Status).At("orderId")
	}
	order.Status = models.OrderStatusCancelled
	order.EventSequence++
	updateOrderState.Queue(tx.Tx, order)
	tx.Emit(order.Event("order.cancelled", s.Currency))
	return order.ID, s.release(ctx, tx, order)
}
