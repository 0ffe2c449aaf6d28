package resolvers

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

func (r *Resolver) addEventNodes() {
	r.nodes[models.KindWebhook] = byRow(asReader(r.shop.Webhook))
	r.nodes[models.KindWebhookDelivery] = byRow(asReader(r.shop.WebhookDelivery))
}

func (r *Resolver) webhookPayload(ctx context.Context, result mutation.Result) (*models.WebhookPayload, error) {
	hook, err := subject(ctx, result, asReader(r.shop.Webhook))
	return &models.WebhookPayload{Payload: result.Payload, Webhook: hook}, err
}

func deleteWebhookPayload(result mutation.Result) (*models.DeleteWebhookPayload, error) {
	payload := &models.DeleteWebhookPayload{Payload: result.Payload}
	if result.ID != 0 {
		payload.DeletedWebhookID = new(models.KindWebhook.ID(result.ID))
	}
	return payload, result.Err
}

func (r *Resolver) deliveryPayload(ctx context.Context, result mutation.Result) (*models.WebhookDeliveryPayload, error) {
	delivery, err := subject(ctx, result, asReader(r.shop.WebhookDelivery))
	return &models.WebhookDeliveryPayload{Payload: result.Payload, Delivery: delivery}, err
}
