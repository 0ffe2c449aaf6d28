package repo

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"oncecart/internal/mutation"
	"oncecart/internal/payment"
	"oncecart/models"
)

// A call to a provider sits between two transactions. The first has stored what is to be asked, and
// editPayment books the answer. Any step can be repeated, from any server.

// editPayment edits a payment under its order's lock, and returns it as it then is. The edit may be run more than once.
func (s *Shop) editPayment(ctx context.Context, at models.Entry, edit func(*models.OrderBook, *models.Payment)) (edited *models.Payment, err error) {
	err = s.Runner.Transact(ctx, func(ctx context.Context, tx *mutation.Tx) error {
		_, err := s.editOrder(ctx, tx, models.Staff, models.KindOrder.ID(at.OrderID), func(book *models.OrderBook) error {
			edited = models.At(book.Payments, at.Position)
			edit(book, edited)
			return nil
		})
		return err
	})
	return edited, err
}

func (s *Shop) entriesOf(ctx context.Context, orderID int64) (models.Entries, error) {
	entries, err := s.OrderEntries(ctx, []int64{orderID})
	return entries[orderID], err
}

func (s *Shop) providerOf(ours *models.Payment) (payment.Provider, error) {
	if provider := s.providers[ours.Method]; provider != nil {
		return provider, nil
	}
	return nil, fmt.Errorf("%w: this server is not set up for %s", payment.ErrOutcomeUnknown, ours.Method)
}

// askAbout makes the one call that an open payment needs next.
func (s *Shop) askAbout(ctx context.Context, open *models.Payment) (payment.Payment, error) {
	provider, err := s.providerOf(open)
	switch {
	case err != nil:
		return payment.Payment{}, err
	case open.Reference == nil:
		return provider.Start(ctx, payment.StartRequest{
			PaymentID: string(open.GlobalID()), OrderID: string(models.KindOrder.ID(open.OrderID)), Amount: int64(open.Units), Currency: s.Currency.Code,
		})
	case open.Unwanted:
		return provider.Cancel(ctx, *open.Reference)
	default:
		return provider.Lookup(ctx, *open.Reference)
	}
}

// syncPayment asks about an open payment and books the answer.
func (s *Shop) syncPayment(ctx context.Context, open *models.Payment) (*models.Payment, payment.Payment, error) {
	theirs, err := s.askAbout(ctx, open)
	edit := func(book *models.OrderBook, ours *models.Payment) { s.reportPayment(book, ours, theirs) }
	if refusal, refused := errors.AsType[*payment.Refusal](err); refused && open.Reference == nil {
		slog.WarnContext(ctx, "a provider refused a payment", "payment", open.GlobalID(), "error", refusal)
		edit = func(book *models.OrderBook, ours *models.Payment) { book.FailPayment(ours, forBuyer(refusal)) }
	} else if err != nil {
		return nil, theirs, err
	}
	ours, err := s.editPayment(ctx, open.Entry, edit)
	return ours, theirs, err
}

func forBuyer(refusal *payment.Refusal) string {
	switch refusal.Reason {
	case payment.AmountTooSmall:
		return "The amount is below the payment provider's minimum."
	case payment.AmountTooLarge:
		return "The amount is above the payment provider's maximum."
	case payment.AmountInvalid, payment.CurrencyInvalid:
		return "The payment provider does not take this amount in this currency."
	default:
		return "The payment provider refused the payment. The shop's log says why."
	}
}

// sendRefunds asks the provider for those refunds of a payment that it has not been heard to take on.
func (s *Shop) sendRefunds(ctx context.Context, entries models.Entries, paid *models.Payment) error {
	for _, share := range entries.Unsent(paid) {
		provider, err := s.providerOf(paid)
		if err != nil {
			return err
		}
		theirs, err := provider.Refund(ctx, payment.RefundRequest{
			RefundID: share.ID(), PaymentReference: *paid.Reference, Amount: int64(share.Units), Currency: paid.Currency(s.Currency).Code,
		})
		if refusal, refused := errors.AsType[*payment.Refusal](err); refused {
			slog.WarnContext(ctx, "a provider refused a refund", "refund", share.ID(), "error", refusal)
			theirs = payment.Refund{ID: share.ID(), State: models.RefundStatusFailed, FailureReason: strings.ToLower(string(refusal.Reason))}
		} else if err != nil {
			return err
		}
		if _, err := s.editPayment(ctx, paid.Entry, func(book *models.OrderBook, ours *models.Payment) { reportRefund(book, ours, theirs) }); err != nil {
			return err
		}
	}
	return nil
}

func (s *Shop) reportPayment(book *models.OrderBook, ours *models.Payment, theirs payment.Payment) {
	book.ReportPayment(ours, models.PaymentReport{
		Reference: theirs.Reference, State: theirs.State, Received: s.Currency.Sum(theirs.AmountReceived, theirs.Currency),
	}, s.paymentTerms.Window)
}

func reportRefund(book *models.OrderBook, ours *models.Payment, theirs payment.Refund) {
	book.ReportRefund(ours, models.RefundReport{
		ID: theirs.ID, Reference: theirs.Reference, Status: theirs.State, Units: models.Money(theirs.Amount), Failure: theirs.FailureReason,
	})
}
