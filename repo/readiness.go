package repo

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5/pgxpool"
)

// Connections is the size of the pool that requests share.
func (s *Shop) Connections() int { return int(s.db.Pool.Config().MaxConns) }

// ReadinessCheck makes a check that says why the shop cannot take an order now, in words that anyone may see, or is
// nil. It has a connection of its own: if a full pool failed it, a rush would take every server out of service at once.
func (s *Shop) ReadinessCheck() func(context.Context) error {
	config := s.db.Pool.Config()
	config.MaxConns, config.MinConns, config.MinIdleConns = 1, 0, 0
	own, _ := pgxpool.NewWithConfig(context.Background(), config) // fails only on a size below 1
	s.closers = append(s.closers, own.Close)

	return func(ctx context.Context) error {
		var readOnly bool // as it is on a standby too
		if own.QueryRow(ctx, "SELECT current_setting('transaction_read_only')::boolean").Scan(&readOnly) != nil {
			return errors.New("PostgreSQL does not answer")
		}
		if readOnly { // new connections look for the primary afresh
			own.Reset()
			s.db.Pool.Reset()
			return errors.New("PostgreSQL is read-only")
		}
		return nil
	}
}
