// Package db connects to PostgreSQL. Bun and pgx share one pool: Bun builds the everyday queries,
// and the hot paths pipeline prepared statements over the same models.
package db

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"
)

// defaultPoolSize applies unless the URL sets pool_max_conns.
const defaultPoolSize = 20

var dialect = pgdialect.New()

// DB is the shop's database.
type DB struct {
	*bun.DB
	Pool *pgxpool.Pool
}

// Open connects, and fails if the server does not answer.
func Open(ctx context.Context, url string) (*DB, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("DATABASE_URL: %w", err)
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultPoolSize
	}
	// Bun writes its arguments into the SQL, so caching its statements would only churn the cache.
	config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeExec
	// Bun's quoting is safe only under this setting.
	config.ConnConfig.RuntimeParams["standard_conforming_strings"] = "on"
	config.ConnConfig.RuntimeParams["application_name"] = "oncecart"

	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("PostgreSQL does not answer: %w", err)
	}
	return &DB{DB: bun.NewDB(stdlib.OpenDBFromPool(pool), dialect, bun.WithDiscardUnknownColumns()), Pool: pool}, nil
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
