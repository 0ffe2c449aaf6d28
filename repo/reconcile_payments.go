package repo

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"oncecart/internal/mutation"
	"oncecart/internal/payment"
	"oncecart/models"
)

const (
	// reconciledAtOnce keeps a backlog from using up the provider's rate limit, which buyers need.
	reconciledAtOnce = 8
	longestCheckWait = time.Hour
)

// paymentClaim is a payment that this server is to check, and when it falls due again.
type paymentClaim struct {
	models.Entry
	DueAt time.Time
}

// ReconcilePayments settles what a crash, an outage or a lost webhook left open, cancels the payments of orders that
// no longer want them, and sends refunds. Any number of servers can run it at once.
func (s *Shop) ReconcilePayments(ctx context.Context) error {
	for len(s.providers) > 0 && ctx.Err() == nil {
		claims, err := s.claimPayments(ctx)
		if err != nil {
			return err
		}
		var rounds sync.WaitGroup
		for _, claim := range claims {
			rounds.Go(func() {
				if err := s.reconcile(ctx, claim); err != nil && ctx.Err() == nil {
					slog.WarnContext(ctx, "a payment is not yet reconciled", "payment", models.KindPayment.ID(claim.Row()), "next", claim.DueAt, "error", err)
				}
			})
		}
		rounds.Wait()
		if len(claims) < reconciledAtOnce {
			break
		}
	}
	return nil
}

func (s *Shop) claimPayments(ctx context.Context) (claims []paymentClaim, err error) {
	err = s.Runner.Transact(ctx, func(ctx context.Context, tx *mutation.Tx) error {
		tx.Queue(claimDuePayments, reconciledAtOnce, models.FirstCheckAfter.Seconds(), longestCheckWait.Seconds()).Query(func(rows pgx.Rows) (err error) {
			claims, err = pgx.CollectRows(rows, pgx.RowToStructByPos[paymentClaim])
			return err
		})
		return nil
	})
	return claims, err
}

// reconcile is one round with the provider. The payment stays due until a whole round has been booked.
func (s *Shop) reconcile(ctx context.Context, claim paymentClaim) error {
	entries, err := s.entriesOf(ctx, claim.OrderID)
	if err != nil {
		return err
	}
	ours := models.At(entries.Payments, claim.Position)
	if ours.IsOpen() && ours.Reference == nil {
		// A repeated start tells only the reference: its answer is the first one's, however old.
		if ours, _, err = s.syncPayment(ctx, ours); err != nil {
			return err
		}
	}
	if ours.IsOpen() {
		ours, _, err = s.syncPayment(ctx, ours)
	} else {
		err = s.sendRefunds(ctx, entries, ours)
	}
	if err != nil {
		return err
	}
	refunds, disputes, err := s.aftermath(ctx, ours)
	if err != nil {
		return err
	}
	_, err = s.editPayment(ctx, claim.Entry, func(book *models.OrderBook, ours *models.Payment) {
		for _, failed := range []bool{true, false} { // a failure can make room for another refund
			for _, refund := range refunds {
				if failed == (refund.State == models.RefundStatusFailed) {
					reportRefund(book, ours, refund)
				}
			}
		}
		for _, dispute := range disputes {
			book.ReportDispute(ours, dispute.Dispute)
		}
		book.Reconciled(ours, claim.DueAt)
	})
	return err
}

// aftermath is what the provider knows to have followed a payment's success.
func (s *Shop) aftermath(ctx context.Context, ours *models.Payment) ([]payment.Refund, []payment.Dispute, error) {
	provider, err := s.providerOf(ours)
	if err != nil || ours.State != models.PaymentStateSucceeded {
		return nil, nil, err
	}
	refunds, err := provider.Refunds(ctx, *ours.Reference)
	if err != nil {
		return nil, nil, err
	}
	disputes, err := provider.Disputes(ctx, *ours.Reference)
	return refunds, disputes, err
}
