package resolvers

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

func sessionPayload(session *models.SessionPayload, err error) (*models.SessionPayload, error) {
	if err == nil {
		return session, nil
	}
	refusal, err := userErrors(err)
	return &models.SessionPayload{UserErrors: refusal}, err
}

func productPayload(ctx context.Context, result mutation.Result) (*models.ProductPayload, error) {
	product, err := subject(ctx, result, loadProduct)
	return &models.ProductPayload{Payload: result.Payload, Product: product}, err
}

func variantPayload(ctx context.Context, result mutation.Result) (*models.VariantPayload, error) {
	variant, err := subject(ctx, result, loadVariant)
	return &models.VariantPayload{Payload: result.Payload, Variant: variant}, err
}

func orderPayload(ctx context.Context, result mutation.Result) (*models.OrderPayload, error) {
	order, err := subject(ctx, result, loadOrder)
	requestOf(ctx).sawOrders(order)
	return &models.OrderPayload{Payload: result.Payload, Order: order}, err
}
