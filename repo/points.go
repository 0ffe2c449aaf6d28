package repo

import (
	"context"

	"github.com/uptrace/bun"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// bookEntries changes the balances and writes the ledger in one statement, whose constraint refuses an overspend.
// Each new balance meets its entries by a union, since a join of the two would be a nested loop.
const bookEntries = `WITH entry AS (
		SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::text[], $4::bigint[]) WITH ORDINALITY
			AS entry (customer_id, delta, reason, order_id, position)
	), changed AS (
		INSERT INTO point_balances (id, points) SELECT customer_id, sum(delta) FROM entry GROUP BY 1 ORDER BY 1
		ON CONFLICT (id) DO UPDATE SET points = point_balances.points + excluded.points RETURNING id, points
	)
	INSERT INTO point_entries (customer_id, delta, reason, order_id, balance)
	SELECT customer_id, delta, reason, order_id, balance FROM (
		SELECT *, sum(points) OVER whole - sum(delta) OVER whole + sum(delta) OVER (whole ORDER BY position) AS balance
		FROM (SELECT *, 0 AS points FROM entry UNION ALL SELECT id, 0, NULL, NULL, 0, points FROM changed) AS both_kinds
		WINDOW whole AS (PARTITION BY customer_id)
	) AS running WHERE position > 0 ORDER BY position`

// bookPoints queues the entries from Order.SettlePoints. Its statement takes their balances' locks, so it
// comes after the orders' locks and before release.
func bookPoints(tx *mutation.Tx, entries []*models.PointEntry) {
	if len(entries) == 0 {
		return
	}
	customers, deltas, orders := make([]int64, len(entries)), make([]int64, len(entries)), make([]int64, len(entries))
	reasons := make([]string, len(entries))
	for i, entry := range entries {
		customers[i], deltas[i], reasons[i], orders[i] = entry.CustomerID, entry.Delta, string(entry.Reason), *entry.OrderID
	}
	tx.Queue(bookEntries, customers, deltas, reasons, orders)
}

// PointBalances are the balances of those customers who have one.
func (s *Shop) PointBalances(ctx context.Context, customerIDs []int64) ([]*models.PointBalance, error) {
	return all[models.PointBalance](ctx, s.db.NewSelect().Where("id IN (?)", bun.List(customerIDs)))
}

// PointEntries is the same page of each customer's ledger, newest first.
func (s *Shop) PointEntries(ctx context.Context, customerIDs []int64, page models.Page) (map[int64]*models.PointEntryConnection, error) {
	pages, _, err := pagesOfCustomers(ctx, s, customerIDs, page, s.db.NewSelect().Table("point_entries").Where("customer_id = customer"),
		func(entry *models.PointEntry) (int64, int64) { return entry.CustomerID, entry.ID })
	return pages, err
}
