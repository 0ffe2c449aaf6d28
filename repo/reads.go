package repo

import (
	"context"
	"database/sql"
	"errors"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"
	"github.com/uptrace/bun/schema"

	"oncecart/internal/db"
	"oncecart/models"
)

// one reads the row that a query finds, or nil.
func one[T any](ctx context.Context, query *bun.SelectQuery) (*T, error) {
	row := new(T)
	err := query.Model(row).Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return row, err
}

// all reads the rows that a query finds.
func all[T any](ctx context.Context, query *bun.SelectQuery) ([]*T, error) {
	var rows []*T
	err := query.Model(&rows).Scan(ctx)
	return rows, err
}

type condition = schema.QueryWithArgs

func and(conditions []condition) condition {
	all := bun.SafeQuery("true")
	for _, next := range conditions {
		all = bun.SafeQuery("? AND ?", all, next)
	}
	return all
}

// newestFirst limits a query to one page, in falling order of id.
func newestFirst(query *bun.SelectQuery, page models.Page) *bun.SelectQuery {
	if page.After.ID != 0 {
		query.Where("id < ?", page.After.ID)
	}
	return query.Order("id DESC").Limit(page.Limit())
}

func staffOnly[T any](ctx context.Context, s *Shop, caller models.Caller, id int64) (*T, error) {
	if !caller.IsStaff() {
		return nil, nil
	}
	return one[T](ctx, s.db.NewSelect().Where("id = ?", id))
}

// pagesOfCustomers reads the same page, newest first, for each customer in one statement. ofOne selects the rows of
// "customer". It also returns all the rows.
func pagesOfCustomers[T any](ctx context.Context, s *Shop, customerIDs []int64, page models.Page, ofOne *bun.SelectQuery,
	identify func(*T) (customerID, id int64),
) (pages map[int64]*models.Connection[T], rows []*T, _ error) {
	err := s.db.NewRaw("SELECT page.* FROM unnest(?::bigint[]) AS customer, LATERAL (?) AS page ORDER BY id DESC",
		pgdialect.Array(customerIDs), newestFirst(ofOne, page)).Scan(ctx, &rows)
	owned := map[int64][]*T{}
	for _, row := range rows {
		customerID, _ := identify(row)
		owned[customerID] = append(owned[customerID], row)
	}
	pages = make(map[int64]*models.Connection[T], len(customerIDs))
	for _, customerID := range customerIDs {
		pages[customerID] = models.NewConnection(page, owned[customerID], func(row *T) models.Cursor {
			_, id := identify(row)
			return models.Cursor{ID: id}
		})
	}
	return pages, rows, err
}

// pipelined runs the reads that queue adds in one round trip, with plans that find every row by an index.
func pipelined(ctx context.Context, from *db.DB, queue func(*db.Tx)) error {
	return from.Read(ctx, func(tx *db.Tx) error {
		queue(tx)
		return nil
	})
}
