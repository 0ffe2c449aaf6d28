package resolvers

import (
	"context"
	"oncecart/models"
)

func (r *mutationResolver) FulfillOrder(ctx context.Context, input models.FulfillOrderInput) (*models.FulfillOrderPayload, error) {
	result := run(ctx, input, r.shop.FulfillOrder)
	order, fulfillment, err := entryResult(ctx, result, fulfillmentsOf)
	return &models.FulfillOrderPayload{Payload: result.Payload, Order: order, Fulfillment: fulfillment}, err
}
