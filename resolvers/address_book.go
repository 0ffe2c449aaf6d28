package resolvers

import (
	"context"
	"oncecart/models"
)

func (r *mutationResolver) AddAddress(ctx context.Context, input models.AddAddressInput) (*models.SavedAddressPayload, error) {
	return savedAddressPayload(ctx, run(ctx, input, r.shop.AddAddress))
}

func (r *mutationResolver) UpdateAddress(ctx context.Context, input models.UpdateAddressInput) (*models.SavedAddressPayload, error) {
	return savedAddressPayload(ctx, run(ctx, input, r.shop.UpdateAddress))
}

func (r *mutationResolver) RemoveAddress(ctx context.Context, input models.RemoveAddressInput) (*models.CustomerPayload, error) {
	return customerPayload(ctx, run(ctx, input, r.shop.RemoveAddress))
}
