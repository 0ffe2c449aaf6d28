// Package db connects to PostgreSQL. Bun and pgx share one pool: Bun builds the everyday queries,
// and the hot paths pipeline prepared statements over the same models.
package db

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"
)

const (
	// defaultPoolSize applies unless the URL sets pool_max_conns.
	defaultPoolSize = 20
	// A host that is gone may not even refuse. With another to try, a request's patience allows this much for each.
	failoverTimeout = 2 * time.Second
	connectTimeout  = 10 * time.Second
)

var dialect = pgdialect.New()

// DB is the shop's database.
type DB struct {
	*bun.DB
	Pool *pgxpool.Pool

	route   route
	slowSQL time.Duration
}

// Open connects, to the primary if the URL names many hosts, and fails if the server does not answer.
// Round trips that take slowSQL are logged, unless that is 0.
func Open(ctx context.Context, url string, slowSQL time.Duration) (*DB, error) {
	config, err := configure(url, pgconn.ValidateConnectTargetSessionAttrsReadWrite)
	if err != nil {
		return nil, fmt.Errorf("DATABASE_URL: %w", err)
	}
	return open(ctx, config, slowSQL)
}

// configure takes the way to choose among many hosts, for a URL with no target_session_attrs.
func configure(url string, choose pgconn.ValidateConnectFunc) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultPoolSize
	}
	conn, timeout := config.ConnConfig, connectTimeout
	if ManyHosts(&conn.Config) {
		timeout = failoverTimeout
		if conn.ValidateConnect == nil {
			conn.ValidateConnect = choose
		}
	}
	conn.ConnectTimeout, config.PingTimeout = cmp.Or(conn.ConnectTimeout, timeout), cmp.Or(config.PingTimeout, timeout)
	// Bun writes its arguments into the SQL, so caching its statements would only churn the cache.
	conn.DefaultQueryExecMode = pgx.QueryExecModeExec
	// Bun's quoting is safe only under this setting.
	conn.RuntimeParams["standard_conforming_strings"] = "on"
	conn.RuntimeParams["application_name"] = "oncecart"
	return config, nil
}

// ManyHosts reports whether there is another server to try. A fallback may also be the same one without TLS.
func ManyHosts(config *pgconn.Config) bool {
	return slices.ContainsFunc(config.Fallbacks, func(other *pgconn.FallbackConfig) bool {
		return other.Host != config.Host || other.Port != config.Port
	})
}

func open(ctx context.Context, config *pgxpool.Config, slowSQL time.Duration) (*DB, error) {
	route, err := findRoute(ctx, config.ConnConfig)
	if err != nil {
		return nil, fmt.Errorf("PostgreSQL does not answer: %w", err)
	}
	if route.unprepared {
		config.ConnConfig.DefaultQueryExecMode = route.fixedMode() // a pipeline cannot choose its own
	}
	config.AfterConnect = acceptPackedArrays
	config.ConnConfig.Tracer = observer{slow: slowSQL}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	return &DB{DB: bun.NewDB(stdlib.OpenDBFromPool(pool), dialect, bun.WithDiscardUnknownColumns()), Pool: pool, route: route, slowSQL: slowSQL}, nil
}

// Close waits for connections in use.
func (db *DB) Close() {
	_ = db.DB.Close() // it holds no connections of its own
	db.Pool.Close()
}

// Violates reports whether err is a breach of the named constraint or unique index.
func Violates(err error, constraint string) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.ConstraintName == constraint
}
