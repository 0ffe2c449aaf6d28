package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// CancelOrder calls an order off and returns its stock. The reconciler tells its payment provider.
func (s *Shop) CancelOrder(ctx context.Context, tx *mutation.Tx, call models.Call, in models.CancelOrderInput) (int64, error) {
	return s.editOrder(ctx, tx, call.Caller, in.OrderID, func(book *models.OrderBook) error { return book.Cancel(call.Caller) })
}
