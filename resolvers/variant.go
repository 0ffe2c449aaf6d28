package resolvers

import (
	"context"
	"oncecart/graph"
	"oncecart/models"
)

func (r *mutationResolver) UpdateVariant(ctx context.Context, input models.UpdateVariantInput) (*models.VariantPayload, error) {
	return variantPayload(ctx, run(ctx, input, r.shop.UpdateVariant))
}

func (r *mutationResolver) AdjustStock(ctx context.Context, input models.AdjustStockInput) (*models.VariantPayload, error) {
	return variantPayload(ctx, run(ctx, input, r.shop.AdjustStock))
}

func (r *variantResolver) Product(ctx context.Context, obj *models.Variant) (*models.Product, error) {
	return loadProduct(ctx, obj.ProductID)
}

func (r *Resolver) Variant() graph.VariantResolver { return &variantResolver{r} }

type variantResolver struct{ *Resolver }
