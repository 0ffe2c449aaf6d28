package repo

import (
	"context"
	"strings"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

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
		query.Where("created_at >= ?", *filter.PlacedFrom)
	}
	if filter.PlacedBefore != nil {
		query.Where("created_at < ?", *filter.PlacedBefore)
	}
	if filter.HasRefundDue != nil {
		query.Where("(refund_due > 0) = ?", *filter.HasRefundDue)
	}
	return query
}

// OrdersOfCustomers is the same page of each customer's orders. The caller has been shown those customers.
func (s *Shop) OrdersOfCustomers(ctx context.Context, customerIDs []int64, page models.Page) (map[int64]*models.OrderConnection, error) {
	var orders []*models.Order
	ofOne := newestFirst(s.db.NewSelect().Table("orders").Where("owner_id = customer AND id > 0"), page)
	err := s.db.NewRaw("SELECT page.* FROM unnest(?::bigint[]) AS customer, LATERAL (?) AS page ORDER BY id DESC",
		pgdialect.Array(customerIDs), ofOne).Scan(ctx, &orders)
	if err != nil {
		return nil, err
	}
	owned := map[int64][]*models.Order{}
	for _, order := range orders {
		owned[order.OwnerID] = append(owned[order.OwnerID], order)
	}
	pages := make(map[int64]*models.OrderConnection, len(customerIDs))
	for _, id := range customerIDs {
		pages[id] = models.NewConnection(page, owned[id], orderCursor)
	}
	return pages, loadLines(ctx, s.db, orders...)
}
