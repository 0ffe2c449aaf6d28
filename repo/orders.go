package repo

import (
	"context"

	"github.com/uptrace/bun"

	"oncecart/internal/db"
	"oncecart/models"
)

var (
	selectOrders     = db.NewSelect[models.Order]("FROM orders WHERE id = ANY($1)")
	selectOrderLines = db.NewSelect[models.OrderLine]("FROM order_lines WHERE order_id = ANY($1) ORDER BY order_id, position")
)

// ownedBy limits a query to what the caller may see and change.
func ownedBy(caller models.Caller) func(bun.QueryBuilder) bun.QueryBuilder {
	if caller.IsStaff() {
		return anyRow
	}
	return func(query bun.QueryBuilder) bun.QueryBuilder { return query.Where("owner_id = ?", caller.CustomerID) }
}

// Order is nil if the caller can see no such order.
func (s *Shop) Order(ctx context.Context, caller models.Caller, id int64) (*models.Order, error) {
	order, err := s.orders.Get(ctx, id)
	if order == nil || !caller.CanSee(order.OwnerID) {
		return nil, err
	}
	return order, nil
}

// fetchOrders is behind Order. Its reads are gathered because a retry storm is one for each replay.
func (s *Shop) fetchOrders(ctx context.Context, ids []int64) (orders map[int64]*models.Order, _ error) {
	err := pipelined(ctx, s.db, func(tx *db.Tx) { orders = readOrders(tx, ids) })
	return orders, err
}

// OrderByAccessToken is nil unless the token is the order's.
func (s *Shop) OrderByAccessToken(ctx context.Context, id models.ID, token string) (*models.Order, error) {
	if !s.Signer.Opens(id, token) {
		return nil, nil
	}
	return s.Order(ctx, models.Staff, models.KindOrder.Row(id))
}

func loadLines(ctx context.Context, from bun.IDB, orders ...*models.Order) error {
	if len(orders) == 0 {
		return nil
	}
	byID, ids := make(map[int64]*models.Order, len(orders)), make([]int64, len(orders))
	for i, order := range orders {
		byID[order.ID], ids[i] = order, order.ID
	}
	lines, err := all[models.OrderLine](ctx, from.NewSelect().Where("order_id IN (?)", bun.List(ids)).Order("order_id", "position"))
	for _, line := range lines {
		byID[line.OrderID].Lines = append(byID[line.OrderID].Lines, line)
	}
	return err
}

// readOrders fills the map at the next flush.
func readOrders(tx *db.Tx, ids []int64) map[int64]*models.Order {
	orders := make(map[int64]*models.Order, len(ids))
	selectOrders.Queue(tx, func(order *models.Order) { orders[order.ID] = order }, ids)
	selectOrderLines.Queue(tx, func(line *models.OrderLine) {
		if order := orders[line.OrderID]; order != nil { // nil if it was placed between the two statements
			order.Lines = append(order.Lines, line)
		}
	}, ids)
	return orders
}
