package resolvers

import (
	"context"
	"oncecart/models"
)

func (r *mutationResolver) SetTaxRate(ctx context.Context, input models.SetTaxRateInput) (*models.TaxRatePayload, error) {
	return taxRatePayload(ctx, run(ctx, input, r.shop.SetTaxRate))
}

func (r *mutationResolver) DeleteTaxRate(ctx context.Context, input models.DeleteTaxRateInput) (*models.TaxRatePayload, error) {
	return taxRatePayload(ctx, run(ctx, input, r.shop.DeleteTaxRate))
}

func (r *queryResolver) TaxRates(ctx context.Context, first *int32, after *string) (*models.Connection[models.TaxRate], error) {
	page, err := models.ParsePage("taxRates", first, after)
	if err != nil {
		return nil, err
	}
	return r.shop.TaxRates(ctx, page)
}
