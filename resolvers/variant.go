package resolvers

import (
	"context"
	"oncecart/models"
)

func (r *mutationResolver) CreateVariant(ctx context.Context, input models.CreateVariantInput) (*models.VariantPayload, error) {
	return variantPayload(ctx, run(ctx, input, r.shop.CreateVariant))
}

func (r *mutationResolver) UpdateVariant(ctx context.Context, input models.UpdateVariantInput) (*models.VariantPayload, error) {
	return variantPayload(ctx, run(ctx, input, r.shop.UpdateVariant))
}

func (r *mutationResolver) AdjustStock(ctx context.Context, input models.AdjustStockInput) (*models.VariantPayload, error) {
	return variantPayload(ctx, run(ctx, input, r.shop.AdjustStock))
}

func (r *mutationResolver) SetStock(ctx context.Context, input models.SetStockInput) (*models.VariantPayload, error) {
	return variantPayload(ctx, run(ctx, input, r.shop.SetStock))
}
