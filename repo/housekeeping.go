package repo

import (
	"context"
	"errors"
	"fmt"
	"time"

	"oncecart/internal/wait"
	"oncecart/models"
)

const (
	// HousekeepingEvery is how often each chore runs.
	HousekeepingEvery = time.Minute
	// choreBudget ends a run before the next begins. What is left waits for that one.
	choreBudget = 50 * time.Second
	// restPerWork keeps a chore to a quarter of one connection's time, and slows it as the database gets busier.
	restPerWork = 3

	deletesPerStep = 2000
	archivePages   = 32
	// A run that finds nothing to archive still reads its share of a lap, and at least leastPages. A lap takes
	// six hours at the default retention, so a record outstays any retention by about 4%.
	lapsPerRetention = 28
	leastPages       = 2048

	// abandonedAfter is when a consumer that no server has been set up for stops holding events back.
	abandonedAfter = 7 * 24 * time.Hour
)

// inSteps repeats a short statement, resting in between, until it has nothing more to do or the run's time is up.
func inSteps(ctx context.Context, step func() (more bool, _ error)) error {
	for deadline := time.Now().Add(choreBudget); time.Now().Before(deadline); {
		began := time.Now()
		if more, err := step(); err != nil || !more {
			return err
		}
		wait.For(ctx, restPerWork*time.Since(began), nil)
	}
	return nil
}

// inHalves halves a group of rows for which work fails, so that one row at fault holds up no other. The error names each such row.
func inHalves(ctx context.Context, kind models.Kind, ids []int64, work func(context.Context, []int64) error) error {
	switch err := work(ctx, ids); {
	case err == nil, ctx.Err() != nil:
		return err
	case len(ids) == 1:
		return fmt.Errorf("%s: %w", kind.ID(ids[0]), err)
	default:
		return errors.Join(inHalves(ctx, kind, ids[:len(ids)/2], work), inHalves(ctx, kind, ids[len(ids)/2:], work))
	}
}

// removeOlder deletes the rows in which an indexed time is more than age ago.
func (s *Shop) removeOlder(ctx context.Context, table, column string, age time.Duration) error {
	old := column + " < now() - $1::interval"
	return inSteps(ctx, func() (bool, error) {
		// The outer condition spares a row that was renewed meanwhile.
		removed, err := s.db.Pool.Exec(ctx, `DELETE FROM `+table+` WHERE `+old+`
			AND id = ANY(ARRAY(SELECT id FROM `+table+` WHERE `+old+` ORDER BY `+column+` LIMIT $2))`, age, deletesPerStep)
		return removed.RowsAffected() == deletesPerStep, err
	})
}

// ArchiveRecords moves finished idempotency records that are past their retention to the archive.
//
// It goes round the table page by page. An index on age would tax every order, and a BRIN one stops helping
// once new records, and old ones that moved at a login, fill the holes that archiving leaves.
func (s *Shop) ArchiveRecords(ctx context.Context) error {
	var page, pages int64
	err := s.db.Pool.QueryRow(ctx, `SELECT next_page, pg_relation_size('idempotency_records') / current_setting('block_size')::int
		FROM archiver`).Scan(&page, &pages)
	if err != nil {
		return err
	}
	retention := time.Duration(s.settings.Events.IdempotencyRetention)
	runsPerLap := max(1, int64(retention/lapsPerRetention/HousekeepingEvery))
	unseen, fruitless := pages, max(leastPages, pages/runsPerLap)
	return inSteps(ctx, func() (bool, error) {
		if page >= pages {
			page = 0
		}
		end := min(page+archivePages, pages)
		moved, err := s.db.Pool.Exec(ctx, `WITH
			progress AS (UPDATE archiver SET next_page = $2::bigint),
			moved AS (DELETE FROM idempotency_records WHERE ctid = ANY(ARRAY(`+lockOldRecords+`)) RETURNING *)
			INSERT INTO idempotency_archive (caller_id, object_id, created_at, scope, key, status, errors, trace_id)
			SELECT caller_id, object_id, created_at, scope, key, status, errors, trace_id FROM moved`,
			page, end, retention)
		if moved.RowsAffected() == 0 {
			fruitless -= end - page
		}
		unseen, page = unseen-(end-page), end
		return unseen > 0 && fruitless > 0, err
	})
}

// PruneEvents deletes the events that are past their retention and that every consumer has had.
func (s *Shop) PruneEvents(ctx context.Context) error {
	if _, err := s.db.Pool.Exec(ctx, `DELETE FROM outbox_consumers WHERE lease_until < now() - $1::interval`, abandonedAfter); err != nil {
		return err
	}
	return s.pruneOldest(ctx, "outbox", time.Duration(s.settings.Events.EventRetention),
		"id < (SELECT min(lower(pending)) FROM outbox_consumers)", "true")
}

// PruneDeliveries deletes the deliveries that are past their retention, unless they are still being tried.
func (s *Shop) PruneDeliveries(ctx context.Context) error {
	return s.pruneOldest(ctx, "webhook_deliveries", time.Duration(s.settings.Events.DeliveryRetention),
		"true", "(status <> 'PENDING' OR webhook_id NOT IN (SELECT id FROM webhooks WHERE enabled_at IS NOT NULL))")
}

// pruneOldest walks a table whose ids rise with created_at, up to its first row that is young or fails while, and
// deletes the rows on the way that are spent. Each step starts where the last one ended, so it does not wade through
// the rows that have been deleted and not yet vacuumed.
func (s *Shop) pruneOldest(ctx context.Context, table string, retention time.Duration, while, spent string) error {
	var after int64
	return inSteps(ctx, func() (more bool, _ error) {
		// The planner is not shown where the step starts, or ends. Old statistics would tell it that few rows
		// lie there, and it would read and sort them all.
		err := s.db.Pool.QueryRow(ctx, `WITH
			oldest AS (SELECT ctid AS place, id, created_at FROM `+table+` WHERE id > (SELECT $1::bigint) ORDER BY id LIMIT $2),
			old AS (SELECT * FROM oldest WHERE created_at < now() - $3::interval AND `+while+`),
			pruned AS (DELETE FROM `+table+` WHERE ctid = ANY(ARRAY(SELECT place FROM old)) AND `+spent+`)
			SELECT count(*) = $2, coalesce(max(id), 0) FROM old`, after, deletesPerStep, retention).Scan(&more, &after)
		return more, err
	})
}
