package repo

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"oncecart/internal/mutation"
	"oncecart/internal/payment"
	"oncecart/models"
)

const providerRetryAfter = time.Second

// StartPayment stores the wish to pay. It returns the packed id of the payment, or of the order alone.
// PresentPayment follows it.
func (s *Shop) StartPayment(ctx context.Context, tx *mutation.Tx, call models.Call, in models.StartPaymentInput) (int64, error) {
	return s.addEntry(ctx, tx, call.Caller, in.OrderID, func(book *models.OrderBook) (int32, error) { return book.StartPayment(s.paymentTerms) })
}

// PresentPayment gives what the buyer needs for a payment that StartPayment stored. A secret is never stored,
// so a replay asks the provider again.
func (s *Shop) PresentPayment(ctx context.Context, row int64) (clientSecret, instructions *string, _ error) {
	at := models.EntryAt(row)
	if at.Position == 0 {
		return nil, &s.settings.Payments.ManualInstructions, nil
	}
	entries, err := s.entriesOf(ctx, at.OrderID)
	if err != nil {
		return nil, nil, err
	}
	started := models.At(entries.Payments, at.Position)
	var theirs payment.Payment
	if started.IsOpen() {
		started, theirs, err = s.syncPayment(ctx, started)
	}
	_, refused := errors.AsType[*payment.Refusal](err)
	switch {
	case refused, errors.Is(err, payment.ErrOutcomeUnknown):
		slog.WarnContext(ctx, "a payment could not be started", "payment", models.KindPayment.ID(row), "error", err)
		return nil, nil, models.Refuse(models.ErrorCodeOutcomeUnknown,
			"The payment provider did not answer. Send the same request again.").RetryAfter(providerRetryAfter)
	case err != nil:
		return nil, nil, err
	case started.State == models.PaymentStateFailed:
		return nil, nil, models.Refuse(models.ErrorCodePaymentRefused, "%s", *started.Failure).At("orderId")
	case started.IsOpen() && !started.Unwanted && started.Concerns(theirs.Reference):
		return &theirs.ClientSecret, nil, nil
	default:
		return nil, nil, nil
	}
}
