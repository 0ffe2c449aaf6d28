package repo

import (
	"context"
	"log/slog"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// RefundOrder books a refund. It returns the packed id of the refund, or of the order alone. SendRefund follows it.
func (s *Shop) RefundOrder(ctx context.Context, tx *mutation.Tx, call models.Call, in models.RefundOrderInput) (int64, error) {
	return s.addEntry(ctx, tx, call.Caller, in.OrderID, func(book *models.OrderBook) (int32, error) { return book.Refund(call, in) })
}

// SendRefund asks providers at once for what RefundOrder booked. If that fails the refund stays PENDING, for the reconciler.
func (s *Shop) SendRefund(ctx context.Context, row int64) {
	if err := s.sendRefund(ctx, models.EntryAt(row)); err != nil {
		slog.WarnContext(ctx, "a refund is left to the reconciler", "refund", models.KindRefund.ID(row), "error", err)
	}
}

func (s *Shop) sendRefund(ctx context.Context, at models.Entry) error {
	entries, err := s.entriesOf(ctx, at.OrderID)
	if err != nil {
		return err
	}
	for _, part := range models.At(entries.Refunds, at.Position).Parts {
		if err := s.sendRefunds(ctx, entries, models.At(entries.Payments, part.Payment)); err != nil {
			return err
		}
	}
	return nil
}
