package repo

import (
	"context"

	"github.com/jackc/pgx/v5"

	"oncecart/internal/db"
)

// drawIDs fills ids at the next flush, for rows that must know theirs before they are written.
func drawIDs(tx *db.Tx, sequence string, count int, ids *[]int64) {
	if count > 0 {
		tx.Queue(`SELECT array_agg(nextval('`+sequence+`')) FROM generate_series(1, $1::int)`, count).
			QueryRow(func(row pgx.Row) error { return row.Scan(ids) })
	}
}

// takeIDs draws ids now.
func takeIDs(ctx context.Context, tx *db.Tx, sequence string, count int) (ids []int64, _ error) {
	drawIDs(tx, sequence, count, &ids)
	err := tx.Flush(ctx)
	return ids, err
}
