package resolvers

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

type orderLoaders struct{}

func (r *Resolver) addOrderNodes() {
	r.nodes[models.KindOrder] = byRow(loadOrder)
	r.nodes[models.KindOrderLine] = func(ctx context.Context, id models.ID) (models.Node, error) {
		order, err := loadOrder(ctx, models.OrderOfLine(id))
		if order == nil {
			return nil, err
		}
		return asNode(order.Line(id), err)
	}
}

func (l *loaders) sawOrders(orders ...*models.Order) {
	for _, order := range orders {
		if order == nil {
			continue
		}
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
