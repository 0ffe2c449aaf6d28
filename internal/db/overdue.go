package db

import (
	"context"
	"time"
)

const (
	// requestName is the application_name of a connection for as long as it is in a Tx. Imports, audits,
	// backups and migrations use no Tx, so they never bear it.
	requestName = "oncecart request"
	// MaxRequestAge is past the patience of any request that could be waiting for the transaction.
	MaxRequestAge = 5 * time.Second
)

// EndOverdue ends the Txs, of any server of this shop, that are older than MaxRequestAge, and counts them.
// PostgreSQL's own timeouts do not run while it waits for the rest of a pipeline, so a client that froze or was
// cut off in the middle of one would keep its locks for good.
//
// A commit that waits for a synchronous standby is left alone: ending it would show its rows before they are safe.
func (db *DB) EndOverdue(ctx context.Context) (ended int, _ error) {
	err := db.Pool.QueryRow(ctx, `SELECT count(*) FILTER (WHERE pg_terminate_backend(pid)) FROM pg_stat_get_activity(NULL)
		WHERE datid = (SELECT oid FROM pg_database WHERE datname = current_database()) AND usesysid = to_regrole(quote_ident(session_user))
			AND application_name = $1 AND xact_start < now() - $2::interval AND wait_event IS DISTINCT FROM 'SyncRep'`,
		requestName, MaxRequestAge).Scan(&ended)
	return ended, err
}
