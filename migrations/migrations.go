// Package migrations holds the database schema. A released file is never edited: add another.
package migrations

import "embed"

// Files are goose migrations, applied in the order of their numbers.
//
//go:embed *.sql
var Files embed.FS
