package repo

import (
	"context"
	"errors"
)

// Connections is the most that the shop opens to the primary.
func (s *Shop) Connections() int { return int(s.db.Pool.Config().MaxConns) }

// Ready says why the shop cannot take an order now, in words that anyone may see, or is nil.
func (s *Shop) Ready(ctx context.Context) error {
	var readOnly bool // as it is on a standby too
	if s.db.Pool.QueryRow(ctx, "SELECT current_setting('transaction_read_only')::boolean").Scan(&readOnly) != nil {
		return errors.New("PostgreSQL does not answer")
	}
	if readOnly {
		s.db.Pool.Reset() // new connections look for the primary afresh
		return errors.New("PostgreSQL is read-only")
	}
	return nil
}
