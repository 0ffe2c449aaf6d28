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
	orders, err := s.findOrders(ctx, caller, filter, page)
	if err != nil {
		return nil, err
	}
	connection := models.NewConnection(page, orders, func(order *models.Order) models.Cursor { return models.Cursor{ID: order.ID} })
	return connection, loadLines(ctx, s.db, connection.Nodes...)
}

func (s *Shop) findOrders(ctx context.Context, caller models.Caller, filter models.OrderFilter, page models.Page) (orders []*models.Order, _ error) {
	query, indexOrder := s.ordersMatching(filter)
	var owners []condition
	if filter.CustomerID != nil {
		owners = append(owners, bun.SafeQuery(ofOwner, models.KindCustomer.Row(*filter.CustomerID)))
	}
	if !caller.IsStaff() {
		owners = append(owners, bun.SafeQuery(ofOwner, caller.CustomerID))
	}
	if len(owners) > 0 {
		err := newestFirst(s.ofOneOwner(query.Where("?", and(owners)), page), page).Scan(ctx, &orders)
		return orders, err
	}
	if indexOrder != "" {
		query.OrderExpr(indexOrder)
	}
	return all[models.Order](ctx, newestFirst(query, page))
}

const ofOwner = "owner_id = ANY(ARRAY[?::bigint])"

// ofOneOwner reads a page of the unpaid orders and a page of the rest, since each have an index of their own.
func (s *Shop) ofOneOwner(matching *bun.SelectQuery, page models.Page) *bun.SelectQuery {
	half := func(status string) *bun.SelectQuery {
		return newestFirst(matching.Clone().Table("orders").Where(status).Order("owner_id DESC"), page)
	}
	return s.db.NewSelect().TableExpr(`((?) UNION ALL (?)) AS halves`, half("status = 'AWAITING_PAYMENT'"), half("status <> 'AWAITING_PAYMENT'"))
}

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

// ordersMatching also gives a filtered column to sort by before the id, in the direction of a backward scan of its index.
// That changes no order, since the column has one value, but it keeps the planner from walking the primary key in the hope
// of an early match, which reads the whole table when the matches are old. The conditions say ANY because a sort by a
// column that "=" has fixed is dropped.
func (s *Shop) ordersMatching(filter models.OrderFilter) (query *bun.SelectQuery, indexOrder string) {
	query = s.db.NewSelect()
	if filter.Status != nil {
		query.Where(`status COLLATE "C" = ANY(ARRAY[?])`, *filter.Status)
		indexOrder = `status COLLATE "C"`
	}
	if filter.Email != nil {
		query.Where(`lower(email) COLLATE "C" = ANY(ARRAY[lower(?)])`, strings.TrimSpace(*filter.Email))
		indexOrder = `lower(email) COLLATE "C" DESC`
	}
	if filter.HasRefundDue != nil {
		query.Where("(refund_due > 0) = ?", *filter.HasRefundDue)
		if *filter.HasRefundDue && filter.Email == nil {
			indexOrder = "" // its index is by id
		}
	}
	if filter.Number != nil {
		query.Where("id = ?", models.OrderOfNumber(*filter.Number))
	}
	// The planner is not shown the times. If it expected few matches it would start parallel workers to look for them.
	if filter.PlacedFrom != nil {
		query.Where("created_at >= (SELECT ?::timestamptz) AND id > ("+idsAround+" SELECT max(low) FROM half)", *filter.PlacedFrom, filter.PlacedFrom.Add(-idDisorder))
	}
	if filter.PlacedBefore != nil {
		query.Where("created_at < (SELECT ?::timestamptz) AND id < ("+idsAround+" SELECT min(high) FROM half)", *filter.PlacedBefore, filter.PlacedBefore.Add(idDisorder))
	}
	return query, indexOrder
}

// OrdersOfCustomers is the same page of each customer's orders. The caller has been shown those customers.
func (s *Shop) OrdersOfCustomers(ctx context.Context, customerIDs []int64, page models.Page) (map[int64]*models.OrderConnection, error) {
	ofOne := s.ofOneOwner(s.db.NewSelect().Where(ofOwner, bun.Safe("customer")), page)
	pages, orders, err := pagesOfCustomers(ctx, s, customerIDs, page, ofOne, func(order *models.Order) (int64, int64) { return order.OwnerID, order.ID })
	if err != nil {
		return nil, err
	}
	return pages, loadLines(ctx, s.db, orders...)
}
