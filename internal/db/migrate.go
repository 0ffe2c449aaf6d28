package db

import (
	"context"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

// Migrate brings the schema, and River's, up to date. Servers that start together take turns. Each
// migration commits with the mark that it has run.
func (db *DB) Migrate(ctx context.Context, files fs.FS) error {
	turn, err := db.Pool.Begin(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = turn.Rollback(ctx) }()
	if _, err := turn.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtext('oncecart'), hashtext('migrate'))`); err != nil {
		return err
	}

	migrator, err := goose.NewProvider(goose.DialectPostgres, db.DB.DB, files, goose.WithTableName("schema_versions"))
	if err != nil {
		return err
	}
	stored, known, err := migrator.GetVersions(ctx)
	if err != nil {
		return err
	}
	if stored > known {
		return fmt.Errorf("the database's schema is at version %d, and this oncecart knows only %d: run a newer one", stored, known)
	}
	if _, err := migrator.Up(ctx); err != nil {
		return fmt.Errorf("migrating: %w", err)
	}

	jobs, err := rivermigrate.New(riverpgxv5.New(db.Pool), nil)
	if err != nil {
		return err
	}
	_, err = jobs.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}
