package db

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// route is what stands between this process and PostgreSQL.
type route struct {
	// pooled means that the next transaction may run in another session, as it does behind PgBouncer.
	pooled bool
	// unprepared means that a prepared statement would not follow it there.
	unprepared bool
}

// findRoute needs no setting. A pooler hands out process ids of its own, and one that carries prepared statements
// from session to session (PgBouncer 1.21 or later, with max_prepared_statements) renames them.
func findRoute(ctx context.Context, config *pgx.ConnConfig) (found route, _ error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return found, err
	}
	defer conn.Close(ctx)
	err = conn.QueryRow(ctx, `SELECT pg_backend_pid() <> $1::bigint`, int64(conn.PgConn().PID())).Scan(&found.pooled)
	if err != nil || !found.pooled {
		return found, err
	}
	const probe = "oncecart_probe"
	err = pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		if _, err := tx.Prepare(ctx, probe, "SELECT 1"); err != nil {
			return err
		}
		if err := tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_prepared_statements WHERE name = $1)`, probe).Scan(&found.unprepared); err != nil {
			return err
		}
		return conn.Deallocate(ctx, probe)
	})
	return found, err
}

// Pooled reports whether a pooler such as PgBouncer is in the way, so that nothing may outlive a transaction.
func (db *DB) Pooled() bool { return db.route.pooled }

// fixedMode is how to send a statement whose text is one of a fixed set.
func (r route) fixedMode() pgx.QueryExecMode {
	if r.unprepared {
		return pgx.QueryExecModeCacheDescribe
	}
	return pgx.QueryExecModeCacheStatement
}
