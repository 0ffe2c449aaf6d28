package resolvers

import (
	"context"

	"oncecart/models"
)

type checkoutLoaders struct{}

func (r *Resolver) addCheckoutNodes() {
	r.nodes[models.KindOrderRequest] = func(ctx context.Context, id models.ID) (models.Node, error) {
		return asNode(read(ctx, r.shop.OrderRequest, models.KeyOfOrderRequest(id)))
	}
}
