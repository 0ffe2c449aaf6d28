package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// CompleteTestPayment does for the test provider what a buyer and a webhook do for a real one.
func (s *Shop) CompleteTestPayment(ctx context.Context, tx *mutation.Tx, call models.Call, in models.CompleteTestPaymentInput) (int64, error) {
	return s.editOrder(ctx, tx, call.Caller, in.OrderID, func(book *models.OrderBook) error {
		open := book.OpenPayment(models.PaymentMethodTest)
		if s.providers[models.PaymentMethodTest] == nil || open == nil || open.Reference == nil {
			return models.Refuse(models.ErrorCodeInvalidState,
				"The order has no open TEST payment. startPayment opens one, in a shop that offers them.").At("orderId")
		}
		book.ReportPayment(open, models.PaymentReport{Reference: *open.Reference, State: models.PaymentStateSucceeded, Received: open.Sum}, s.paymentTerms.Window)
		return nil
	})
}
