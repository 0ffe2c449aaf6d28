// Package backup copies a shop's database to a file and back, with PostgreSQL's own pg_dump and pg_restore.
package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"oncecart/internal/db"
)

// magic begins a file in pg_dump's custom format.
const magic = "PGDMP"

// Save writes one snapshot of the database to a new file that only its owner can read. The shop can go on selling.
func Save(ctx context.Context, database *db.DB, path string) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return errors.Join(fmt.Errorf("%s is in the way: choose a new name", path), err)
	}
	var founded bool
	if err := database.Pool.QueryRow(ctx, `SELECT to_regclass('shop') IS NOT NULL`).Scan(&founded); err != nil {
		return err
	} else if !founded {
		return errors.New("the database holds no shop: check DATABASE_URL or ONCECART_DATA_DIR")
	}

	// Written aside and renamed, so that a file under the chosen name is always whole.
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".partial-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if err := run(ctx, database, nil, file, "pg_dump", "--format=custom"); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// Open opens a file that Save wrote.
func Open(path string) (*os.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	start := make([]byte, len(magic))
	if _, err := file.ReadAt(start, 0); err != nil && !errors.Is(err, io.EOF) || string(start) != magic {
		return nil, errors.Join(fmt.Errorf(`%s was not written by "oncecart backup"`, path), file.Close())
	}
	return file, nil
}

// Restore loads a backup into an empty database, wholly or not at all.
func Restore(ctx context.Context, database *db.DB, file *os.File) error {
	var used bool
	if err := database.Pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema())`).Scan(&used); err != nil {
		return err
	} else if used {
		return errors.New("the database is not empty, and restore overwrites nothing: give it a new database in DATABASE_URL, or a new ONCECART_DATA_DIR")
	}
	// The objects go to whoever restores them, and only a superuser could comment on an extension.
	if err := run(ctx, database, file, nil, "pg_restore", "--single-transaction", "--no-owner", "--no-privileges", "--no-comments", "--dbname="); err != nil {
		return err
	}
	if err := SkipIDs(ctx, database); err != nil {
		return err
	}
	_, err := database.Pool.Exec(ctx, "ANALYZE") // a dump holds no statistics
	return err
}

// idGap is more ids than a table draws in a day at 10,000 orders a second.
const idGap = 1_000_000_000

// SkipIDs moves every sequence past the ids that were handed out in writes that the database has lost.
// Tokens, links, payments and event consumers still hold those ids, and must not find them naming something new.
func SkipIDs(ctx context.Context, database *db.DB) error {
	_, err := database.Pool.Exec(ctx, `SELECT setval(quote_ident(sequencename), nextval(quote_ident(sequencename)) + $1::bigint)
		FROM pg_sequences WHERE schemaname = current_schema() AND data_type = 'bigint'::regtype`, int64(idGap))
	return err
}
