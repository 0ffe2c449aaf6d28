package db

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// bulkSettings lift a request's limits on time, and rename the session so that it is not taken for a request that has stalled.
const bulkSettings = `SELECT
	set_config('application_name', 'oncecart bulk', true),
	set_config('lock_timeout', '0', true),
	set_config('statement_timeout', '0', true),
	set_config('idle_in_transaction_session_timeout', '10min', true)`

// BeginBulk is Begin for a command that works through a whole table.
func (db *DB) BeginBulk(ctx context.Context, isolation pgx.TxIsoLevel) (*Tx, error) {
	tx, err := db.Begin(ctx)
	if err != nil {
		return nil, err
	}
	tx.queued.QueuedQueries[0].SQL = "BEGIN ISOLATION LEVEL " + string(isolation) // in place of Begin's
	tx.Queue(bulkSettings)
	return tx, nil
}
