package repo

import (
	"context"
	"database/sql"
	"errors"
	"net/http"

	"oncecart/internal/mutation"
	"oncecart/internal/payment"
	"oncecart/models"
)

// UsesStripe reports whether the shop is set up for Stripe.
func (s *Shop) UsesStripe() bool { return s.stripe != nil }

// ReceiveStripeWebhook books what a delivery says. After an error it must be delivered again.
func (s *Shop) ReceiveStripeWebhook(ctx context.Context, header http.Header, body []byte) error {
	const method = models.PaymentMethodStripe
	switch notice, err := s.stripe.ParseWebhook(header, body); {
	case err != nil:
		return err
	case notice.Payment != nil:
		_, err := s.noticePayment(ctx, method, *notice.Payment)
		return err
	case notice.Refund != nil:
		return s.editPaid(ctx, method, notice.Refund.PaymentReference, func(book *models.OrderBook, paid *models.Payment) {
			reportRefund(book, paid, *notice.Refund)
		})
	case notice.Dispute != nil:
		return s.editPaid(ctx, method, notice.Dispute.PaymentReference, func(book *models.OrderBook, paid *models.Payment) {
			book.ReportDispute(paid, notice.Dispute.Dispute)
		})
	default:
		return nil
	}
}

// noticePayment books news of a payment that was made in this shop's name. It returns nil for a stray one.
func (s *Shop) noticePayment(ctx context.Context, method models.PaymentMethod, theirs payment.Payment) (*models.Payment, error) {
	at := models.EntryAt(models.KindPayment.Row(models.ID(theirs.ID)))
	entries, err := s.entriesOf(ctx, at.OrderID)
	if err != nil {
		return nil, err
	}
	if ours := models.At(entries.Payments, at.Position); ours != nil && ours.Method == method {
		ours, err := s.editPayment(ctx, at, func(book *models.OrderBook, ours *models.Payment) { s.reportPayment(book, ours, theirs) })
		if err != nil || ours.Concerns(theirs.Reference) {
			return ours, err
		}
	}
	if theirs.State != models.PaymentStateSucceeded {
		return nil, nil
	}
	return nil, s.Runner.Transact(ctx, func(ctx context.Context, tx *mutation.Tx) error {
		stray := &models.StrayPayment{Method: method, Reference: theirs.Reference, Sum: s.Currency.Sum(theirs.AmountReceived, theirs.Currency), CreatedAt: tx.Now}
		err := tx.NewInsert().Model(stray).On("CONFLICT DO NOTHING").Returning("id").Scan(ctx)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		}
		tx.Emit(stray.Event(s.Currency))
		return err
	})
}

// editPaid edits the payment that a refund or a dispute names, if it is this shop's. Such news can overtake
// that of the payment itself, which is then fetched first.
func (s *Shop) editPaid(ctx context.Context, method models.PaymentMethod, reference string, edit func(*models.OrderBook, *models.Payment)) error {
	paid, err := one[models.Payment](ctx, s.db.NewSelect().
		Where("reference = ? AND method = ? AND state = ?", reference, method, models.PaymentStateSucceeded))
	if err == nil && paid == nil {
		paid, err = s.fetchPayment(ctx, method, reference)
	}
	if err != nil || paid == nil {
		return err
	}
	_, err = s.editPayment(ctx, paid.Entry, edit)
	return err
}

func (s *Shop) fetchPayment(ctx context.Context, method models.PaymentMethod, reference string) (*models.Payment, error) {
	theirs, err := s.providers[method].Lookup(ctx, reference)
	if err != nil || theirs.ID == "" {
		return nil, err
	}
	return s.noticePayment(ctx, method, theirs)
}
