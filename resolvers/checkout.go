package resolvers

import (
	"context"
	"oncecart/graph"
	"oncecart/models"
)

func (r *mutationResolver) PlaceOrder(ctx context.Context, input models.PlaceOrderInput) (*models.OrderPayload, error) {
	return orderPayload(ctx, r.shop.PlaceOrder(ctx, begin(ctx), input))
}

func (r *mutationResolver) PlaceOrderAsync(ctx context.Context, input models.PlaceOrderInput) (*models.OrderRequestPayload, error) {
	result := r.shop.PlaceOrderAsync(ctx, begin(ctx), input)
	request, _ := result.Object.(*models.OrderRequest)
	err := result.Err
	if result.Replayed {
		request, err = read(ctx, r.shop.OrderRequest, input.ClientMutationID)
	}
	return &models.OrderRequestPayload{Payload: result.Payload, Request: request}, err
}

func (r *orderRequestResolver) Order(ctx context.Context, obj *models.OrderRequest) (*models.Order, error) {
	if obj.OrderID == 0 {
		return nil, nil
	}
	return loadOrder(ctx, obj.OrderID)
}

func (r *queryResolver) QuoteOrder(ctx context.Context, input models.QuoteOrderInput) (*models.Quote, error) {
	return read(ctx, r.shop.QuoteOrder, input)
}

func (r *queryResolver) OrderRequest(ctx context.Context, clientMutationID string) (*models.OrderRequest, error) {
	return read(ctx, r.shop.OrderRequest, clientMutationID)
}

func (r *Resolver) OrderRequest() graph.OrderRequestResolver { return &orderRequestResolver{r} }

type orderRequestResolver struct{ *Resolver }
