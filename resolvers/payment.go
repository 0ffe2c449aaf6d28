package resolvers

import (
	"context"
	"oncecart/models"
)

func (r *mutationResolver) StartPayment(ctx context.Context, input models.StartPaymentInput) (*models.StartPaymentPayload, error) {
	result := run(ctx, input, r.shop.StartPayment)
	payload := &models.StartPaymentPayload{Payload: result.Payload}
	var err error
	if result.Err == nil && len(result.UserErrors) == 0 {
		payload.ClientSecret, payload.Instructions, err = r.shop.PresentPayment(ctx, result.ID)
		payload.UserErrors, result.Err = userErrors(err)
	}
	payload.Order, payload.Payment, err = entryResult(ctx, result, paymentsOf)
	return payload, err
}

func (r *mutationResolver) CompleteTestPayment(ctx context.Context, input models.CompleteTestPaymentInput) (*models.OrderPayload, error) {
	return orderPayload(ctx, run(ctx, input, r.shop.CompleteTestPayment))
}

func (r *mutationResolver) RecordPayment(ctx context.Context, input models.RecordPaymentInput) (*models.OrderPayload, error) {
	return orderPayload(ctx, r.shop.RecordPayment.Run(ctx, begin(ctx), input))
}

func (r *queryResolver) StrayPayments(ctx context.Context, first *int32, after *string) (*models.Connection[models.StrayPayment], error) {
	page, err := models.ParsePage("strayPayments", first, after)
	if err != nil {
		return nil, err
	}
	return r.shop.StrayPayments(ctx, page)
}
