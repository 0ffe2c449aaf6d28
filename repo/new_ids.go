package repo

import (
	"github.com/jackc/pgx/v5"

	"oncecart/internal/mutation"
)

// drawIDs fills ids, at the next flush, for the rows that a batch may create.
func drawIDs(tx *mutation.Tx, sequence string, count int, ids *[]int64) {
	if count > 0 {
		tx.Queue(`SELECT array_agg(nextval('`+sequence+`')) FROM generate_series(1, $1::int)`, count).
			QueryRow(func(row pgx.Row) error { return row.Scan(ids) })
	}
}
