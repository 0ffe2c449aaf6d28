package repo

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"

	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

const (
	// expiredAtOnce bounds how long a batch keeps checkout from the variants that it restocks.
	expiredAtOnce = 250
	// expiredBeforeReturn is a few seconds' work. A sweep with a long backlog then goes back for the orders that it passed over.
	expiredBeforeReturn = 10_000
)

const selectDueOrders = `SELECT id, expires_at FROM orders
	WHERE status = 'AWAITING_PAYMENT' AND expires_at <= now() AND (expires_at, id) > ($1, $2) ORDER BY expires_at, id LIMIT $3`

// expiry is one sweep over the orders whose time is up.
type expiry struct {
	shop *Shop
	// lastID and lastDue are the order that it has come to.
	lastID  int64
	lastDue time.Time
	// hindered is set when a batch has waited for a row in vain, until some order gets through.
	hindered       bool
	tried, expired int
}

// ExpireOrders calls off the unpaid orders whose time is up. It goes past those that it cannot expire, so they hold up no other.
func (s *Shop) ExpireOrders(ctx context.Context) error {
	for sweep := (&expiry{shop: s}); ; {
		due, err := sweep.next(ctx)
		if err != nil || len(due) == 0 {
			return err
		}
		if err := inHalves(ctx, models.KindOrder, due, sweep.expire); err != nil && ctx.Err() == nil {
			slog.ErrorContext(ctx, "some orders cannot be expired", "error", err)
		}
		if len(due) < expiredAtOnce { // what falls due from now on makes a fuller batch for the next sweep
			return nil
		}
		// Going back must cost less than the work between, or many stuck orders would keep the sweep from the rest.
		if sweep.tried += len(due); sweep.expired >= max(expiredBeforeReturn, sweep.tried/2) {
			sweep = &expiry{shop: s}
		}
	}
}

func (e *expiry) next(ctx context.Context) (due []int64, _ error) {
	err := pipelined(ctx, e.shop.db, func(tx *db.Tx) {
		tx.Queue(selectDueOrders, e.lastDue, e.lastID, expiredAtOnce).Query(func(rows pgx.Rows) error {
			_, err := pgx.ForEachRow(rows, []any{&e.lastID, &e.lastDue}, func() error {
				due = append(due, e.lastID)
				return nil
			})
			return err
		})
	})
	return due, err
}

// expire first waits briefly for variants and the like, since a popular one is seldom free. When the runner has
// it try again, it passes over the orders that need a held row.
func (e *expiry) expire(ctx context.Context, ids []int64) error {
	var free []int64
	err := e.shop.Runner.Transact(ctx, func(ctx context.Context, tx *mutation.Tx) error {
		lock := lockFreeOrders
		if e.hindered {
			lock = lockUnhinderedOrders
		}
		e.hindered = true
		tx.Queue(lock, ids).QueryRow(func(row pgx.Row) error { return row.Scan(&free) })
		books := e.shop.readBooks(tx, ids)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		for _, id := range free {
			books.open(id).Expire()
		}
		return books.save(ctx)
	})
	if e.hindered = len(free) == 0; err == nil {
		e.expired += len(free)
	}
	if _, busy := errors.AsType[models.Refusal](err); busy { // no order is at fault, so halving would not help
		slog.WarnContext(ctx, "the database is busy, so orders are left to the next sweep", "orders", len(ids))
		return nil
	}
	return err
}
