package db

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"oncecart/internal/metrics"
	"oncecart/internal/telemetry"
)

// observer sees every round trip, Bun's too, for the slow-SQL log and for traces. A pipeline counts as one,
// since PostgreSQL sends its answers together. It never looks at arguments.
type observer struct{ slow time.Duration }

type roundTrip struct {
	context.Context
	began time.Time
	sql   string
	batch *pgx.Batch
}

func (o observer) TraceQueryStart(ctx context.Context, _ *pgx.Conn, query pgx.TraceQueryStartData) context.Context {
	return &roundTrip{Context: ctx, began: time.Now(), sql: query.SQL}
}

func (o observer) TraceBatchStart(ctx context.Context, _ *pgx.Conn, start pgx.TraceBatchStartData) context.Context {
	return &roundTrip{Context: ctx, began: time.Now(), batch: start.Batch}
}

func (o observer) TraceBatchQuery(context.Context, *pgx.Conn, pgx.TraceBatchQueryData) {}

func (o observer) TraceQueryEnd(ctx context.Context, _ *pgx.Conn, end pgx.TraceQueryEndData) {
	o.end(ctx, end.Err)
}

func (o observer) TraceBatchEnd(ctx context.Context, _ *pgx.Conn, end pgx.TraceBatchEndData) {
	o.end(ctx, end.Err)
}

func (o observer) end(ctx context.Context, err error) {
	trip, ok := ctx.(*roundTrip)
	if !ok || trip.began.IsZero() { // pgx can end a failed batch twice
		return
	}
	began, took := trip.began, time.Since(trip.began)
	trip.began = time.Time{}
	if o.slow > 0 && took >= o.slow {
		metrics.SlowSQL.Inc()
		slog.WarnContext(ctx, "slow SQL", "ms", telemetry.Milliseconds(took), "sql", trip.text())
	}
	if telemetry.Recording(ctx) {
		text := trip.text()
		name, _, _ := strings.Cut(text, " ")
		if trip.batch != nil {
			name = "BATCH"
		}
		telemetry.RecordSQL(ctx, name, text, began, err)
	}
}

func (t *roundTrip) text() string {
	if t.batch == nil {
		return telemetry.RedactSQL(t.sql)
	}
	var statements []string
	for _, statement := range t.batch.QueuedQueries {
		if statement.SQL != requestSettings {
			statements = append(statements, redactFixed(statement.SQL))
		}
	}
	return strings.Join(statements, "; ")
}

// redacted is bounded, since a pipeline's statements are a fixed set.
var redacted sync.Map

func redactFixed(sql string) string {
	text, known := redacted.Load(sql)
	if !known {
		text, _ = redacted.LoadOrStore(sql, telemetry.RedactSQL(sql))
	}
	return text.(string)
}

// ReadPool reports the state of the pool, under a name.
func (db *DB) ReadPool(into *metrics.Readings, name string) {
	stat, pool := db.Pool.Stat(), metrics.Labels{"pool": name}
	into.Gauge("pool_connections_in_use", "Connections that are doing work.", pool, float64(stat.AcquiredConns()))
	into.Gauge("pool_connections_max", "The size that the pool may reach.", pool, float64(stat.MaxConns()))
	into.Counter("pool_wait_seconds_total", "Time spent waiting for a connection.", pool, stat.EmptyAcquireWaitTime().Seconds())
}
