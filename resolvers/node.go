package resolvers

import (
	"context"

	"oncecart/models"
)

// node reads through the same functions as every other field, so it shows nothing that they would not.
func (r *Resolver) node(ctx context.Context, id models.ID) (models.Node, error) {
	kind, _ := id.Split()
	switch row := kind.Row(id); kind {
	case models.KindCustomer:
		return asNode(read(ctx, r.shop.Customer, row))
	case models.KindOrder:
		return asNode(loadOrder(ctx, row))
	case models.KindOrderLine:
		order, err := loadOrder(ctx, models.OrderOfLine(id))
		if order == nil {
			return nil, err
		}
		return asNode(order.Line(id), err)
	case models.KindOrderRequest:
		return asNode(read(ctx, r.shop.OrderRequest, models.KeyOfOrderRequest(id)))
	case models.KindProduct:
		return asNode(loadProduct(ctx, row))
	case models.KindVariant:
		return asNode(loadVariant(ctx, row))
	default:
		return nil, nil
	}
}

func asNode[T any, P interface {
	*T
	models.Node
}](object P, err error) (models.Node, error) {
	if object == nil {
		return nil, err
	}
	return object, err
}
