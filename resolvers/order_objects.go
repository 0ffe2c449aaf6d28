package resolvers

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

type orderLoaders struct {
	orderIDs   sightings
	entries    loader[models.Entries]
	orderPages loaderFamily[models.Page, *models.OrderConnection]
}

func (r *Resolver) addOrderNodes() {
	r.nodes[models.KindOrder] = byRow(loadOrder)
	r.nodes[models.KindOrderLine] = func(ctx context.Context, id models.ID) (models.Node, error) {
		order, err := loadOrder(ctx, models.OrderOfLine(id))
		if order == nil {
			return nil, err
		}
		return asNode(order.Line(id), err)
	}
	r.nodes[models.KindPayment] = byRow(entryLoader(paymentsOf))
	r.nodes[models.KindRefund] = byRow(entryLoader(refundsOf))
	r.nodes[models.KindFulfillment] = byRow(entryLoader(fulfillmentsOf))
}

func (l *loaders) sawOrders(orders ...*models.Order) {
	for _, order := range orders {
		if order == nil {
			continue
		}
		l.orderIDs.add(order.ID)
		for _, line := range order.Lines {
			l.variantIDs.add(line.VariantID)
		}
	}
}

func loadOrder(ctx context.Context, id int64) (*models.Order, error) {
	q := requestOf(ctx)
	order, err := read(ctx, q.shop.Order, id)
	q.sawOrders(order)
	return order, err
}

func orderPayload(ctx context.Context, result mutation.Result) (*models.OrderPayload, error) {
	order, err := subject(ctx, result, loadOrder)
	requestOf(ctx).sawOrders(order)
	return &models.OrderPayload{Payload: result.Payload, Order: order}, err
}

func loadOrderPage(ctx context.Context, customerID int64, page models.Page) (*models.OrderConnection, error) {
	q := requestOf(ctx)
	return q.orderPages.of(page).load(customerID, &q.customerIDs, func(ids []int64) (map[int64]*models.OrderConnection, error) {
		pages, err := q.shop.OrdersOfCustomers(ctx, ids, page)
		for _, orders := range pages {
			q.sawOrders(orders.Nodes...)
		}
		return pages, err
	})
}

func paymentsOf(entries models.Entries) []*models.Payment         { return entries.Payments }
func refundsOf(entries models.Entries) []*models.Refund           { return entries.Refunds }
func fulfillmentsOf(entries models.Entries) []*models.Fulfillment { return entries.Fulfillments }

// loadEntries is one list of an order that the caller has been shown.
func loadEntries[T any](ctx context.Context, order *models.Order, list func(models.Entries) []*T) ([]*T, error) {
	q := requestOf(ctx)
	entries, err := q.entries.load(order.ID, &q.orderIDs, func(ids []int64) (map[int64]models.Entries, error) {
		return q.shop.OrderEntries(ctx, ids)
	})
	return list(entries), err
}

// loadEntry is the order that a packed id names, if the caller may see it, and the entry in one of its lists.
func loadEntry[T any](ctx context.Context, row int64, list func(models.Entries) []*T) (*models.Order, *T, error) {
	if row == 0 {
		return nil, nil, nil
	}
	entry := models.EntryAt(row)
	order, err := loadOrder(ctx, entry.OrderID)
	if order == nil {
		return nil, nil, err
	}
	entries, err := loadEntries(ctx, order, list)
	return order, models.At(entries, entry.Position), err
}

func entryLoader[T any](list func(models.Entries) []*T) func(context.Context, int64) (*T, error) {
	return func(ctx context.Context, row int64) (*T, error) {
		_, entry, err := loadEntry(ctx, row, list)
		return entry, err
	}
}

// entryResult is the order and the entry for a result's payload.
func entryResult[T any](ctx context.Context, result mutation.Result, list func(models.Entries) []*T) (*models.Order, *T, error) {
	if result.Err != nil {
		return nil, nil, result.Err
	}
	return loadEntry(ctx, result.ID, list)
}

// values is a list as gqlgen wants it.
func values[T any](pointers []*T, err error) ([]T, error) {
	list := make([]T, len(pointers))
	for i, pointer := range pointers {
		list[i] = *pointer
	}
	return list, err
}
