package db

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"oncecart/internal/metrics"
)

const (
	replicaCheckEvery   = 250 * time.Millisecond
	replicaCheckTimeout = 2 * time.Second
)

// Replica is a streaming standby for reads that may be a little old. It is used only while it keeps up.
type Replica struct {
	primary *DB
	config  *pgxpool.Config
	maxLag  time.Duration
	standby atomic.Pointer[DB] // nil until it has first answered
	inUse   atomic.Bool
	// freshAt is when the primary last held nothing that the standby lacks now.
	freshAt atomic.Pointer[time.Time]

	// mark is where the primary's log stood at markedAt, until the standby has got that far.
	mark, cluster string
	markedAt      time.Time
}

// OpenReplica does not wait for an answer: the shop can do without its replica.
func (db *DB) OpenReplica(url string, maxLag time.Duration) (*Replica, error) {
	config, err := configure(url, pgconn.ValidateConnectTargetSessionAttrsStandby)
	if err != nil {
		return nil, err
	}
	r := &Replica{primary: db, config: config, maxLag: maxLag}
	r.freshAt.Store(new(time.Now()))
	return r, nil
}

// DB is the standby if it is fit to read from, and otherwise the primary.
func (r *Replica) DB() *DB {
	if r.inUse.Load() {
		return r.standby.Load()
	}
	return r.primary
}

// Close waits for connections in use.
func (r *Replica) Close() {
	if standby := r.standby.Load(); standby != nil {
		standby.Close()
	}
}

// Watch keeps DB's choice up to date until its context ends.
func (r *Replica) Watch(ctx context.Context) {
	tick := time.NewTicker(replicaCheckEvery)
	defer tick.Stop()
	for warned := false; ; {
		switch err := r.check(ctx); {
		case ctx.Err() != nil:
			return
		case err == nil && !r.inUse.Swap(true):
			warned = false
			slog.InfoContext(ctx, "shoppers read the catalogue from the replica")
		case err != nil && !errors.Is(err, errUndecided):
			r.inUse.Store(false)
			if !warned {
				slog.WarnContext(ctx, "shoppers read the catalogue from the primary", "error", err)
			}
			warned = true
		}
		select {
		case <-tick.C:
		case <-ctx.Done():
		}
	}
}

var errUndecided = errors.New("there is no reason to change")

// check compares positions in the log. The time of the last replayed commit would make a quiet shop's replica
// look late, and the standby's own backlog would make one that is cut off look current.
func (r *Replica) check(ctx context.Context) error {
	primaryAnswers := r.mark != "" || r.takeMark(ctx) == nil
	ctx, cancel := context.WithTimeout(ctx, replicaCheckTimeout)
	defer cancel()
	if r.standby.Load() == nil {
		standby, err := open(ctx, r.config, r.primary.slowSQL)
		if err != nil {
			return err
		}
		r.standby.Store(standby)
	}
	var cluster string
	var reached *bool
	err := r.standby.Load().Pool.QueryRow(ctx, `SELECT `+clusterAndDatabase+`,
		CASE WHEN pg_is_in_recovery() THEN coalesce(pg_last_wal_replay_lsn() >= nullif($1, '')::pg_lsn, false) END`, r.mark).Scan(&cluster, &reached)
	switch lag := time.Since(r.markedAt); {
	case err != nil:
		return err
	case !primaryAnswers: // an old catalogue is better than none
		return errUndecided
	case reached == nil || cluster != r.cluster:
		return errors.New("the replica is not a standby of this database")
	case *reached:
		r.freshAt.Store(new(r.markedAt))
		r.mark = ""
		if lag > r.maxLag {
			return errUndecided // the next mark will tell
		}
		return nil
	case time.Since(*r.freshAt.Load()) > r.maxLag:
		return fmt.Errorf("the replica is over %s behind", r.maxLag)
	default:
		return errUndecided
	}
}

const clusterAndDatabase = `(SELECT system_identifier FROM pg_control_system()) || ' ' || current_database()`

func (r *Replica) takeMark(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, replicaCheckTimeout)
	defer cancel()
	r.markedAt = time.Now()
	return r.primary.Pool.QueryRow(ctx, `SELECT `+clusterAndDatabase+`, pg_current_wal_flush_lsn()::text`).Scan(&r.cluster, &r.mark)
}

// Read reports the replica's state.
func (r *Replica) Read(into *metrics.Readings) {
	into.Flag("replica_in_use", "Whether shoppers read the catalogue from the replica.", r.inUse.Load())
	into.Gauge("replica_lag_seconds", "The most that the replica could be behind.", nil, time.Since(*r.freshAt.Load()).Seconds())
	if standby := r.standby.Load(); standby != nil {
		standby.ReadPool(into, "replica")
	}
}
