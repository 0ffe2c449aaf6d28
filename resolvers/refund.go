package resolvers

import (
	"context"
	"oncecart/models"
)

func (r *mutationResolver) RefundOrder(ctx context.Context, input models.RefundOrderInput) (*models.RefundOrderPayload, error) {
	result := run(ctx, input, r.shop.RefundOrder)
	if result.Err == nil && len(result.UserErrors) == 0 {
		r.shop.SendRefund(ctx, result.ID)
	}
	order, refund, err := entryResult(ctx, result, refundsOf)
	return &models.RefundOrderPayload{Payload: result.Payload, Order: order, Refund: refund}, err
}
