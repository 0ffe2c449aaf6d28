package resolvers

import (
	"context"
	"oncecart/models"
)

func (r *mutationResolver) CreateShippingMethod(ctx context.Context, input models.CreateShippingMethodInput) (*models.ShippingMethodPayload, error) {
	return shippingMethodPayload(ctx, run(ctx, input, r.shop.CreateShippingMethod))
}

func (r *mutationResolver) UpdateShippingMethod(ctx context.Context, input models.UpdateShippingMethodInput) (*models.ShippingMethodPayload, error) {
	return shippingMethodPayload(ctx, run(ctx, input, r.shop.UpdateShippingMethod))
}

func (r *mutationResolver) DeleteShippingMethod(ctx context.Context, input models.DeleteShippingMethodInput) (*models.ShippingMethodPayload, error) {
	return shippingMethodPayload(ctx, run(ctx, input, r.shop.DeleteShippingMethod))
}

func (r *queryResolver) ShippingMethods(ctx context.Context) ([]models.ShippingMethod, error) {
	return r.shop.ShippingMethods(ctx)
}
