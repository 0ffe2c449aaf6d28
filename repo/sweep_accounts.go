package repo

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"

	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

const (
	customersPerStep = 5000
	// guestsAtOnce each take an advisory lock, and PostgreSQL's lock table is finite.
	guestsAtOnce = 200
)

// abandonedGuest is a guest whom no token can reach, and whom the books do not need.
const abandonedGuest = `email IS NULL AND deleted_at IS NULL
	AND NOT EXISTS (SELECT FROM sessions WHERE customer_id = customers.id)
	AND NOT EXISTS (SELECT FROM orders WHERE owner_id = customers.id)
	AND NOT EXISTS (SELECT FROM order_queue WHERE owner_id = customers.id)
	AND NOT EXISTS (SELECT FROM issued_coupons WHERE customer_id = customers.id)
	AND NOT EXISTS (SELECT FROM point_balances WHERE id = customers.id)`

// SweepSessions removes the expired ones.
func (s *Shop) SweepSessions(ctx context.Context) error {
	return s.removeOlder(ctx, "sessions", "expires_at", 0)
}

// SweepMailedTokens removes the expired ones.
func (s *Shop) SweepMailedTokens(ctx context.Context) error {
	return s.removeOlder(ctx, "account_mails", "expires_at", 0)
}

// selectAbandonedGuests looks at the $2 customers after $1. It also gives the last one's id, or 0 at the table's end.
const selectAbandonedGuests = `WITH seen AS (SELECT id, email, deleted_at FROM customers WHERE id > $1 ORDER BY id LIMIT $2)
	SELECT ARRAY(SELECT id FROM seen AS customers WHERE ` + abandonedGuest + `),
		CASE count(*) WHEN $2 THEN max(id) ELSE 0 END FROM seen`

// SweepGuests removes those who are left with nothing. It goes on from where its last run's time was up, since guests
// with orders pile up for good.
func (s *Shop) SweepGuests(ctx context.Context) (failures error) {
	after := s.guestsSweptTo.Swap(0)
	err := inSteps(ctx, func() (bool, error) {
		var ids []int64
		err := pipelined(ctx, s.db, func(tx *db.Tx) {
			tx.Queue(selectAbandonedGuests, after, customersPerStep).QueryRow(func(row pgx.Row) error { return row.Scan(&ids, &after) })
		})
		for some := range slices.Chunk(ids, guestsAtOnce) {
			failures = errors.Join(failures, inHalves(ctx, models.KindCustomer, some, s.removeGuests))
		}
		return after != 0, err
	})
	s.guestsSweptTo.Store(after)
	return errors.Join(failures, err)
}

func (s *Shop) removeGuests(ctx context.Context, ids []int64) error {
	return s.Runner.Transact(ctx, func(ctx context.Context, tx *mutation.Tx) error {
		for _, id := range ids { // a write may have begun just before the session ended
			if err := tx.ExcludeCaller(ctx, id); err != nil {
				return err
			}
		}
		tx.Lock(customerRows, ids...)
		tx.Queue(`DELETE FROM customers WHERE id = ANY($1) AND `+abandonedGuest, ids)
		return nil
	})
}
