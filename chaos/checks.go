package main

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"log"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

// Each file is one promise: a comment that states it, then a query that describes its breaches. The clients' history
// is the table chaos.history.
//
//go:embed checks/*.sql
var checks embed.FS

const (
	backlog = `SELECT concat_ws(', ',
		(SELECT 'queued orders' FROM order_queue LIMIT 1),
		(SELECT 'orders to expire' FROM orders WHERE status = 'AWAITING_PAYMENT' AND expires_at < now() + interval '1 hour' LIMIT 1),
		(SELECT 'payments to reconcile' FROM payments WHERE due_at IS NOT NULL LIMIT 1),
		(SELECT string_agg('events for ' || consumer, ', ') FROM outbox_backlog),
		(SELECT 'webhook deliveries' FROM webhook_deliveries WHERE next_attempt_at IS NOT NULL LIMIT 1))`
	// hurry spares the run the reconciler's backoff, which grows to an hour.
	hurry = `UPDATE payments SET due_at = now() WHERE (order_id, position) IN (
		SELECT order_id, position FROM payments WHERE due_at > now() FOR NO KEY UPDATE SKIP LOCKED)`
	hurryEvery  = 3 * time.Second
	settleEvery = 250 * time.Millisecond
)

// settle waits for the shop to finish the work that it has left in the background.
func (s *stage) settle(ctx context.Context) error {
	var waiting string
	var hurried time.Time
	for began := time.Now(); time.Since(began) < patience && pause(ctx, settleEvery); {
		if err := s.db.QueryRow(ctx, backlog).Scan(&waiting); err != nil {
			return err
		}
		if waiting == "" {
			log.Printf("the shop caught up in %s", time.Since(began).Round(100*time.Millisecond))
			break
		}
		if time.Since(hurried) > hurryEvery {
			hurried = time.Now()
			if _, err := s.db.Exec(ctx, hurry); err != nil {
				return err
			}
		}
	}
	s.found.expect(waiting == "", backlogsDrain, "after %s there are still %s", patience, waiting)
	return nil
}

// effects are the rows that keep the key of the write that made them, with what the history should say of each.
const createHistory = `CREATE SCHEMA chaos;
	CREATE UNLOGGED TABLE chaos.history (key text COLLATE "C", mutation text, code text, object bigint, amount bigint);
	CREATE UNLOGGED TABLE chaos.effects (key, object, amount) AS
		SELECT key, id, units FROM orders
			LEFT JOIN (SELECT order_id AS id, sum(quantity) AS units FROM order_lines GROUP BY 1) AS lines USING (id)
		UNION ALL SELECT key, order_id, amount FROM payments WHERE key IS NOT NULL
		UNION ALL SELECT key, order_id, amount FROM refunds WHERE key IS NOT NULL
		UNION ALL SELECT key, order_id, 0 FROM fulfillments
		UNION ALL SELECT key, variant_id, delta FROM stock_movements WHERE key IS NOT NULL
		UNION ALL SELECT key, customer_id, delta FROM point_entries WHERE key IS NOT NULL
		UNION ALL SELECT key, id, 0 FROM issued_coupons`

// checkHistory copies the history into the database, where joins compare a million operations in seconds.
func (s *stage) checkHistory(ctx context.Context) error {
	return pgx.BeginFunc(ctx, s.db, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "SET LOCAL work_mem = '256MB'; SET LOCAL enable_nestloop = off; "+createHistory); err != nil {
			return err
		}
		entries := s.history.entries
		_, err := tx.CopyFrom(ctx, pgx.Identifier{"chaos", "history"}, []string{"key", "mutation", "code", "object", "amount"},
			pgx.CopyFromSlice(len(entries), func(i int) ([]any, error) {
				e := entries[i]
				return []any{e.key, e.mutation, e.code, e.object, e.amount}, nil
			}))
		if err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, "ANALYZE chaos.history, chaos.effects"); err != nil {
			return err
		}
		files, _ := fs.Glob(checks, "checks/*.sql") // the pattern is well formed
		for _, file := range files {
			if err := s.runCheck(ctx, tx, file); err != nil {
				return fmt.Errorf("%s: %w", file, err)
			}
		}
		return nil
	})
}

func readCheck(file string) (_ promise, query string, _ error) {
	text, err := checks.ReadFile(file)
	comment, query, _ := strings.Cut(string(text), "\n")
	return promise(strings.TrimPrefix(comment, "-- ")), query, err
}

func (s *stage) runCheck(ctx context.Context, tx pgx.Tx, file string) error {
	promised, query, err := readCheck(file)
	if err != nil {
		return err
	}
	s.found.expect(true, promised, "")
	rows, _ := tx.Query(ctx, query) // ForEachRow reports its error
	var breach string
	_, err = pgx.ForEachRow(rows, []any{&breach}, func() error {
		s.found.expect(false, promised, "%s", breach)
		return nil
	})
	return err
}

func (s *stage) audit(ctx context.Context) error {
	output, err := s.command(ctx, "audit").CombinedOutput()
	var broken strings.Builder
	for line := range strings.Lines(string(output)) {
		if !strings.HasPrefix(line, "ok ") {
			broken.WriteString(line)
		}
	}
	s.found.expect(err == nil, auditPasses, "%v\n%s", err, &broken)
	return nil
}
