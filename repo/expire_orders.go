package repo

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"

	"oncecart/internal/mutation"
	"oncecart/models"
)

const (
	expiredAtOnce = 250
	// expiryPatience is how long a batch waits for a held row. The next sweep is never far off.
	expiryPatience = 500 * time.Millisecond
)

// dueOrder is an order whose time is up. Needs stands for the coupon and variants that its expiry must lock.
type dueOrder struct {
	ID        int64
	ExpiresAt time.Time
	Needs     string
}

const selectDueOrders = `SELECT id, expires_at, concat(coupon_id, ARRAY(SELECT DISTINCT variant_id FROM order_lines WHERE order_id = id ORDER BY 1))
	FROM orders WHERE status = 'AWAITING_PAYMENT' AND expires_at <= now() AND (expires_at, id) > ($1, $2) ORDER BY expires_at, id LIMIT $3`

// ExpireOrders calls off the unpaid orders whose time is up. It goes past those that it cannot expire, so they hold up no other.
func (s *Shop) ExpireOrders(ctx context.Context) error {
	for after := (dueOrder{}); ; {
		rows, err := s.db.Pool.Query(ctx, selectDueOrders, after.ExpiresAt, after.ID, expiredAtOnce)
		if err != nil {
			return err
		}
		due, err := pgx.CollectRows(rows, pgx.RowToStructByPos[dueOrder])
		if err != nil || len(due) == 0 {
			return err
		}
		s.expireWhatCan(ctx, due)
		after = due[len(due)-1]
	}
}

// expireWhatCan splits a batch that fails: by what its orders need if it waited for a row, and otherwise in halves.
func (s *Shop) expireWhatCan(ctx context.Context, due []dueOrder) {
	err := s.expire(ctx, due)
	_, waited := errors.AsType[models.Refusal](err)
	switch {
	case err == nil, ctx.Err() != nil:
	case waited:
		groups := map[string][]dueOrder{}
		for _, order := range due {
			groups[order.Needs] = append(groups[order.Needs], order)
		}
		for _, group := range groups {
			if len(group) < len(due) {
				s.expireWhatCan(ctx, group)
			}
		}
	case len(due) > 1:
		s.expireWhatCan(ctx, due[:len(due)/2])
		s.expireWhatCan(ctx, due[len(due)/2:])
	default:
		slog.ErrorContext(ctx, "an order cannot be expired", "order", models.KindOrder.ID(due[0].ID), "error", err)
	}
}

func (s *Shop) expire(ctx context.Context, due []dueOrder) error {
	ctx, cancel := context.WithTimeout(ctx, expiryPatience)
	defer cancel()
	ids := make([]int64, len(due))
	for i, order := range due {
		ids[i] = order.ID
	}
	return s.Runner.Transact(ctx, func(ctx context.Context, tx *mutation.Tx) error {
		var free []int64
		tx.Queue(lockFreeOrders, ids).QueryRow(func(row pgx.Row) error { return row.Scan(&free) })
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		books := s.lockBooks(tx, free...)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		for _, id := range free {
			books.open(id).Expire()
		}
		return books.save(ctx)
	})
}
