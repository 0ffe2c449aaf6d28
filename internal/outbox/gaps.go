package outbox

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
)

// tendEvery can be slow: an open gap delays no event, only pruning.
const tendEvery = time.Second

// outboxWriters names the transactions that may yet commit an event. An insert takes this lock before it
// draws an id, and holds it until its outcome is visible.
const outboxWriters = `SELECT virtualtransaction FROM pg_locks
	WHERE relation = 'outbox'::regclass AND mode = 'RowExclusiveLock'
	AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`

// gapWatch forgets the ids of events that were rolled back. A gap lies below a committed id, so its own ids have
// been drawn. Once all who were writing when it was seen have ended, it is as full as it will ever be.
type gapWatch struct {
	tended  time.Time
	gaps    *string // an int8multirange
	writers []string
}

func (w *gapWatch) tend(ctx context.Context, pool *pgxpool.Pool, consumer string) error {
	if time.Since(w.tended) < tendEvery {
		return nil
	}
	w.tended = time.Now()
	if w.gaps != nil {
		var open bool
		err := pool.QueryRow(ctx, `SELECT EXISTS (`+outboxWriters+` AND virtualtransaction = ANY($1))`, w.writers).Scan(&open)
		if err != nil || open {
			return err
		}
		// A statement of its own, so that it sees what the last of them committed.
		_, err = pool.Exec(ctx, `UPDATE outbox_consumers SET pending = pending - (
				SELECT coalesce(range_agg(gap), '{}') FROM unnest(pending * $2::int8multirange) AS gap
				WHERE NOT EXISTS (SELECT FROM events_among(int8multirange(gap), 1)))
			WHERE name = $1`, consumer, *w.gaps)
		if err != nil {
			return err
		}
	}
	err := pool.QueryRow(ctx, `SELECT range_agg(gap)::text FROM outbox_consumers, unnest(pending) AS gap
		WHERE name = $1 AND NOT upper_inf(gap)`, consumer).Scan(&w.gaps)
	if err != nil || w.gaps == nil {
		return err
	}
	return pool.QueryRow(ctx, `SELECT ARRAY(`+outboxWriters+`)`).Scan(&w.writers)
}
