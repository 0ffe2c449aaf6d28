package resolvers

import (
	"context"
	"oncecart/graph"
	"oncecart/models"
)

func (r *mutationResolver) CreateWebhook(ctx context.Context, input models.CreateWebhookInput) (*models.WebhookPayload, error) {
	return r.webhookPayload(ctx, run(ctx, input, r.shop.CreateWebhook))
}

func (r *mutationResolver) UpdateWebhook(ctx context.Context, input models.UpdateWebhookInput) (*models.WebhookPayload, error) {
	return r.webhookPayload(ctx, run(ctx, input, r.shop.UpdateWebhook))
}

func (r *mutationResolver) DeleteWebhook(ctx context.Context, input models.DeleteWebhookInput) (*models.DeleteWebhookPayload, error) {
	return deleteWebhookPayload(run(ctx, input, r.shop.DeleteWebhook))
}

func (r *mutationResolver) RedeliverWebhook(ctx context.Context, input models.RedeliverWebhookInput) (*models.WebhookDeliveryPayload, error) {
	return r.deliveryPayload(ctx, run(ctx, input, r.shop.RedeliverWebhook))
}

func (r *queryResolver) Webhooks(ctx context.Context, first *int32, after *string) (*models.Connection[models.Webhook], error) {
	page, err := models.ParsePage("webhooks", first, after)
	if err != nil {
		return nil, err
	}
	return r.shop.Webhooks(ctx, page)
}

func (r *queryResolver) WebhookDeliveries(ctx context.Context, webhookID models.ID, status *models.WebhookDeliveryStatus, first *int32, after *string) (*models.Connection[models.WebhookDelivery], error) {
	page, err := models.ParsePage("deliveries", first, after)
	if err != nil {
		return nil, err
	}
	return r.shop.WebhookDeliveries(ctx, models.KindWebhook.Row(webhookID), status, page)
}

func (r *webhookDeliveryResolver) EventID(ctx context.Context, obj *models.WebhookDelivery) (string, error) {
	return r.shop.CloudEvent(&obj.Event).ID, nil
}

func (r *webhookDeliveryResolver) Payload(ctx context.Context, obj *models.WebhookDelivery) (string, error) {
	return string(r.shop.CloudEvent(&obj.Event).JSON()), nil
}

func (r *Resolver) WebhookDelivery() graph.WebhookDeliveryResolver {
	return &webhookDeliveryResolver{r}
}

type webhookDeliveryResolver struct{ *Resolver }
