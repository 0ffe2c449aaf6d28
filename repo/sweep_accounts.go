package repo

import (
	"context"
	"errors"
	"fmt"

	"oncecart/internal/mutation"
)

const (
	// guestsPerStep each take an advisory lock, and PostgreSQL's lock table is finite.
	guestsPerStep = 200
)

// abandonedGuest is a guest whom no token can reach, and whom the books do not need.
const abandonedGuest = `email IS NULL AND deleted_at IS NULL
	AND NOT EXISTS (SELECT FROM sessions WHERE customer_id = customers.id)
	AND NOT EXISTS (SELECT FROM orders WHERE owner_id = customers.id)
	AND NOT EXISTS (SELECT FROM order_queue WHERE owner_id = customers.id)
	AND NOT EXISTS (SELECT FROM issued_coupons WHERE customer_id = customers.id)
	AND NOT EXISTS (SELECT FROM point_balances WHERE id = customers.id)`

// SweepAccounts removes expired sessions and mailed tokens, and then the guests who are left with nothing.
func (s *Shop) SweepAccounts(ctx context.Context) error {
	return errors.Join(s.removeOlder(ctx, "sessions", "expires_at", 0), s.removeOlder(ctx, "account_mails", "expires_at", 0),
		s.removeAbandonedGuests(ctx))
}

func (s *Shop) removeAbandonedGuests(ctx context.Context) (failures error) {
	for after := int64(0); ; {
		var ids []int64
		err := s.db.NewSelect().Table("customers").Column("id").Where("id > ?", after).Where(abandonedGuest).
			Order("id").Limit(guestsPerStep).Scan(ctx, &ids)
		if len(ids) == 0 || err != nil {
			return errors.Join(failures, err)
		}
		failures, after = errors.Join(failures, s.removeGuests(ctx, ids)), ids[len(ids)-1]
	}
}

// removeGuests halves a step that fails, so that one guest who cannot go keeps no other.
func (s *Shop) removeGuests(ctx context.Context, ids []int64) error {
	err := s.Runner.Transact(ctx, func(ctx context.Context, tx *mutation.Tx) error {
		for _, id := range ids { // a write may have begun just before the session ended
			if err := tx.ExcludeCaller(ctx, id); err != nil {
				return err
			}
		}
		tx.Lock(customerRows, ids...)
		tx.Queue(`DELETE FROM customers WHERE id = ANY($1) AND `+abandonedGuest, ids)
		return nil
	})
	switch {
	case err == nil || ctx.Err() != nil:
		return err
	case len(ids) == 1:
		return fmt.Errorf("guest %d: %w", ids[0], err)
	default:
		return errors.Join(s.removeGuests(ctx, ids[:len(ids)/2]), s.removeGuests(ctx, ids[len(ids)/2:]))
	}
}
