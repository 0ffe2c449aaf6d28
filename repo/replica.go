package repo

import (
	"context"
	"errors"
	"fmt"
	"time"

	"oncecart/internal/db"
)

// ReplicaSettings are the choices about a streaming replica.
type ReplicaSettings struct {
	ReplicaURL    string        `env:"ONCECART_REPLICA_URL" placeholder:"URL" help:"A streaming replica, for shoppers' reads of the catalogue and nothing else."`
	ReplicaMaxLag time.Duration `env:"ONCECART_REPLICA_MAX_LAG" default:"10s" help:"Those reads go to the primary while the replica is further behind."`
}

func (s *Shop) openReplica() (err error) {
	settings := s.settings.Replica
	if settings.ReplicaURL == "" {
		return nil
	}
	if settings.ReplicaMaxLag < time.Second {
		return errors.New("ONCECART_REPLICA_MAX_LAG must be at least 1s")
	}
	if s.replica, err = s.db.OpenReplica(settings.ReplicaURL, settings.ReplicaMaxLag); err != nil {
		return fmt.Errorf("ONCECART_REPLICA_URL: %w", err)
	}
	s.closers = append(s.closers, s.replica.Close)
	return nil
}

// WatchReplica keeps the replica in use for as long as it keeps up, until its context ends.
func (s *Shop) WatchReplica(ctx context.Context) {
	if s.replica != nil {
		s.replica.Watch(ctx)
	}
}

// catalogueDB answers every read of the catalogue by a shopper, and nothing else.
func (s *Shop) catalogueDB() *db.DB {
	if s.replica == nil {
		return s.db
	}
	return s.replica.DB()
}

// Pooled reports whether a pooler such as PgBouncer stands before the primary.
func (s *Shop) Pooled() bool { return s.db.Pooled() }
