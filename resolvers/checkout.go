package resolvers

import (
	"context"
	"oncecart/graph"
	"oncecart/models"
)

func (r *mutationResolver) PlaceOrder(ctx context.Context, input models.PlaceOrderInput) (*models.OrderPayload, error) {
	return orderPayload(ctx, r.shop.PlaceOrder.Run(ctx, begin(ctx), input))
}

func (r *orderRequestResolver) Order(ctx context.Context, obj *models.OrderRequest) (*models.Order, error) {
	if obj.OrderID == 0 {
		return nil, nil
	}
	return loadOrder(ctx, obj.OrderID)
}

func (r *queryResolver) OrderRequest(ctx context.Context, clientMutationID string) (*models.OrderRequest, error) {
	return read(ctx, r.shop.OrderRequest, clientMutationID)
}

func (r *Resolver) OrderRequest() graph.OrderRequestResolver { return &orderRequestResolver{r} }

type orderRequestResolver struct{ *Resolver }
