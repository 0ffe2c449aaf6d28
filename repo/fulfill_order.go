package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// FulfillOrder records that units have been sent. It returns the packed id of the fulfillment, or of the order alone.
func (s *Shop) FulfillOrder(ctx context.Context, tx *mutation.Tx, call models.Call, in models.FulfillOrderInput) (int64, error) {
	return s.addEntry(ctx, tx, call.Caller, in.OrderID, func(book *models.OrderBook) (int32, error) { return book.Fulfill(call, in) })
}
