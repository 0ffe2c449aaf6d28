package repo

import (
	"context"
	"log/slog"
	"time"

	"oncecart/internal/db"
	"oncecart/internal/metrics"
)

const readingTimeout = 2 * time.Second

const selectReadings = `SELECT
	coalesce((SELECT extract(epoch FROM now() - created_at) FROM order_queue ORDER BY id LIMIT 1), 0),
	(SELECT json_object_agg(name, coalesce(extract(epoch FROM waited), 0)) FROM outbox_consumers LEFT JOIN outbox_backlog ON consumer = name),
	count(*), coalesce(extract(epoch FROM now() - min(waitstart)), 0)
	FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE NOT granted AND datname = current_database()`

// ReadMetrics reports the state of the shop for one scrape. What only the database knows is left out while it is away.
func (s *Shop) ReadMetrics(into *metrics.Readings) {
	s.db.ReadPool(into, "primary")
	if s.replica != nil {
		s.replica.Read(into)
	}
	if s.redis.Configured() {
		into.Flag("redis_up", "Whether Redis answered when it was last asked.", !s.redis.Away())
	}

	ctx, cancel := context.WithTimeout(context.Background(), readingTimeout)
	defer cancel()
	var queueLag, waiters, longestWait float64
	var outboxLag map[string]float64
	err := s.db.Pool.QueryRow(ctx, selectReadings).Scan(&queueLag, &outboxLag, &waiters, &longestWait)
	into.Flag("database_up", "Whether PostgreSQL answered this scrape.", err == nil)
	if err != nil {
		if db.Classify(err) != db.Unavailable {
			slog.Error("reading metrics failed", "error", err)
		}
		return
	}
	into.Gauge("order_queue_length", "Queued orders that are not yet settled.", nil, float64(s.queueLength.Load()))
	into.Gauge("order_queue_lag_seconds", "How long the oldest queued order has waited.", nil, queueLag)
	into.Gauge("lock_waiters", "Sessions of the shop's database that are waiting for a lock.", nil, waiters)
	into.Gauge("lock_wait_longest_seconds", "How long the first of them has waited.", nil, longestWait)
	for consumer, lag := range outboxLag {
		into.Gauge("outbox_lag_seconds", "How long a consumer's next event has waited.", metrics.Labels{"consumer": consumer}, lag)
	}
}
