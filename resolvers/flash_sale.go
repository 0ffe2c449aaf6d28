package resolvers

import (
	"context"
	"oncecart/graph"
	"oncecart/models"
)

func (r *flashSaleResolver) Variant(ctx context.Context, obj *models.FlashSale) (*models.Variant, error) {
	return loadVariant(ctx, obj.VariantID)
}

func (r *mutationResolver) CreateFlashSale(ctx context.Context, input models.CreateFlashSaleInput) (*models.FlashSalePayload, error) {
	return flashSalePayload(ctx, run(ctx, input, r.shop.CreateFlashSale))
}

func (r *mutationResolver) EndFlashSale(ctx context.Context, input models.EndFlashSaleInput) (*models.FlashSalePayload, error) {
	return flashSalePayload(ctx, run(ctx, input, r.shop.EndFlashSale))
}

func (r *queryResolver) FlashSales(ctx context.Context, first *int32, after *string) (*models.Connection[models.FlashSale], error) {
	page, err := models.ParsePage("flashSales", first, after)
	if err != nil {
		return nil, err
	}
	sales, err := r.shop.FlashSales(ctx, page)
	for _, sale := range sales.Nodes {
		requestOf(ctx).variantIDs.add(sale.VariantID)
	}
	return sales, err
}

func (r *Resolver) FlashSale() graph.FlashSaleResolver { return &flashSaleResolver{r} }

type flashSaleResolver struct{ *Resolver }
