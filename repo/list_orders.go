package repo

import (
	"context"
	"strings"
	"time"

	"github.com/uptrace/bun"

	"oncecart/models"
)

// Orders is a page of the caller's orders, newest first.
func (s *Shop) Orders(ctx context.Context, caller models.Caller, filter models.OrderFilter, page models.Page) (*models.OrderConnection, error) {
	if err := s.Runner.Check(filter); err != nil {
		return nil, err
	}
	query := s.db.NewSelect().ApplyQueryBuilder(ownedBy(caller)).Where("id > 0")
	orders, err := all[models.Order](ctx, newestFirst(filterOrders(query, filter), page))
	if err != nil {
		return nil, err
	}
	connection := models.NewConnection(page, orders, orderCursor)
	return connection, loadLines(ctx, s.db, connection.Nodes...)
}

func orderCursor(order *models.Order) models.Cursor { return models.Cursor{ID: order.ID} }

// An index on created_at would cost every order. Instead idsAround bisects the ids for a time, since they follow
// created_at to within idDisorder, which is longer than any request's transaction.
const (
	idDisorder = 15 * time.Second
	idsAround  = `WITH RECURSIVE half (low, high) AS (
		SELECT 0::bigint, max(id) + 1 FROM orders
		UNION ALL
		SELECT CASE WHEN early THEN (low + high) / 2 ELSE low END, CASE WHEN early THEN high ELSE (low + high) / 2 END
		FROM half, LATERAL (SELECT created_at < ? AS early FROM orders WHERE id >= (low + high) / 2 ORDER BY id LIMIT 1) AS middle
		WHERE high - low > 1)`
)

func filterOrders(query *bun.SelectQuery, filter models.OrderFilter) *bun.SelectQuery {
	if filter.Status != nil {
		query.Where("status = ?", *filter.Status)
	}
	if filter.CustomerID != nil {
		query.Where("owner_id = ?", models.KindCustomer.Row(*filter.CustomerID))
	}
	if filter.Email != nil {
		// orders_email leaves out unpaid orders, so each half is spelled out to use an index of its own.
		query.Where(`id IN (SELECT id FROM orders WHERE lower(email) COLLATE "C" = lower(?0) AND status <> 'AWAITING_PAYMENT'
			UNION ALL SELECT id FROM orders WHERE lower(email) = lower(?0) AND status = 'AWAITING_PAYMENT')`, strings.TrimSpace(*filter.Email))
	}
	if filter.Number != nil {
		query.Where("id = ?", models.OrderOfNumber(*filter.Number))
	}
	if filter.PlacedFrom != nil {
		query.Where("created_at >= ? AND id > ("+idsAround+" SELECT max(low) FROM half)", *filter.PlacedFrom, filter.PlacedFrom.Add(-idDisorder))
	}
	if filter.PlacedBefore != nil {
		query.Where("created_at < ? AND id < ("+idsAround+" SELECT min(high) FROM half)", *filter.PlacedBefore, filter.PlacedBefore.Add(idDisorder))
	}
	if filter.HasRefundDue != nil {
		query.Where("(refund_due > 0) = ?", *filter.HasRefundDue)
	}
	return query
}

// OrdersOfCustomers is the same page of each customer's orders. The caller has been shown those customers.
func (s *Shop) OrdersOfCustomers(ctx context.Context, customerIDs []int64, page models.Page) (map[int64]*models.OrderConnection, error) {
	pages, orders, err := pagesOfCustomers(ctx, s, customerIDs, page, s.db.NewSelect().Table("orders").Where("owner_id = customer AND id > 0"),
		func(order *models.Order) (int64, int64) { return order.OwnerID, order.ID })
	if err != nil {
		return nil, err
	}
	return pages, loadLines(ctx, s.db, orders...)
}
