package db

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/uptrace/bun"
)

// ErrCommitUnknown means that the connection died with a COMMIT under way.
var ErrCommitUnknown = errors.New("the connection was lost during COMMIT")

// requestSettings suit a transaction that finds every row by key and is over in milliseconds.
//
// lock_timeout outlasts another server's batch, and is short enough that a stuck row is noticed before
// it holds up the requests behind. The planner settings keep a plan that was cached while a table was
// small from scanning it once it is large.
const requestSettings = `SELECT now() FROM (SELECT
	set_config('application_name', '` + requestName + `', true),
	set_config('lock_timeout', '100ms', true),
	set_config('statement_timeout', '5s', true),
	set_config('idle_in_transaction_session_timeout', '5s', true),
	set_config('plan_cache_mode', 'force_generic_plan', true),
	set_config('enable_seqscan', 'off', true),
	set_config('enable_hashjoin', 'off', true),
	set_config('enable_mergejoin', 'off', true),
	set_config('jit', 'off', true)) AS settings`

// Tx is a request's transaction. Bun queries on it run at once. Queued statements are prepared, and
// go to the server together at the next Flush or at Commit, so flush before a Bun query that needs them.
// Any server ends one that is older than MaxRequestAge.
type Tx struct {
	bun.Conn
	// Now is when the transaction began by the database's clock. The first Flush sets it.
	Now    time.Time
	queued pgx.Batch
	route  route
}

// Begin takes a connection and queues the start of a transaction. The caller must Close it.
func (db *DB) Begin(ctx context.Context) (*Tx, error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	tx := &Tx{Conn: conn, route: db.route}
	tx.Queue("BEGIN ISOLATION LEVEL READ COMMITTED")
	tx.Queue(requestSettings).QueryRow(func(row pgx.Row) error { return row.Scan(&tx.Now) })
	return tx, nil
}

// Read runs the reads that queue adds, and any that it flushes itself, on one connection.
func (db *DB) Read(ctx context.Context, queue func(*Tx) error) error {
	tx, err := db.Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Close(ctx)
	if err := queue(tx); err != nil {
		return err
	}
	return tx.Commit(ctx)
}

// Queue adds a statement to the pipeline. Its text must be one of a fixed set, since each is prepared for good.
func (tx *Tx) Queue(sql string, args ...any) *pgx.QueuedQuery { return tx.queued.Queue(sql, args...) }

// Flush runs the queued statements in one round trip.
func (tx *Tx) Flush(ctx context.Context) error {
	if tx.queued.Len() == 0 {
		return nil
	}
	batch := tx.queued
	tx.queued = pgx.Batch{}
	return tx.withConn(func(conn *pgx.Conn) error {
		if !tx.route.unprepared {
			for _, statement := range batch.QueuedQueries {
				if _, err := conn.Prepare(ctx, statement.SQL, statement.SQL); err != nil {
					return err
				}
			}
		}
		return conn.SendBatch(ctx, &batch).Close()
	})
}

// Discard forgets the statements that are still queued.
func (tx *Tx) Discard() { tx.queued = pgx.Batch{} }

// Commit runs the queued statements and commits, in one round trip. Only an SQL error can stop it:
// a callback that returns one is too late.
func (tx *Tx) Commit(ctx context.Context) error {
	tx.Queue("COMMIT").Exec(func(tag pgconn.CommandTag) error {
		if tag.String() != "COMMIT" {
			return pgx.ErrTxCommitRollback
		}
		return nil
	})
	err := tx.Flush(ctx)
	if err != nil && Classify(err) == Unavailable {
		return fmt.Errorf("%w: %w", ErrCommitUnknown, err)
	}
	return err
}

// Close rolls back unless the transaction committed, and gives the connection back.
func (tx *Tx) Close(ctx context.Context) {
	// If this fails the pool drops the connection, which ends the transaction too.
	_ = tx.withConn(func(conn *pgx.Conn) error {
		if conn.PgConn().TxStatus() == 'I' {
			return nil
		}
		_, err := conn.Exec(ctx, "ROLLBACK")
		return err
	})
	_ = tx.Conn.Close()
}

func (tx *Tx) withConn(use func(*pgx.Conn) error) error {
	return tx.Raw(func(conn any) error { return use(conn.(*stdlib.Conn).Conn()) })
}
