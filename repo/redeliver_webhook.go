package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// RedeliverWebhook makes a delivery due now, with all its retries ahead of it.
func (s *Shop) RedeliverWebhook(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.RedeliverWebhookInput) (id int64, _ error) {
	err := tx.NewUpdate().Table("webhook_deliveries").Set("status = 'PENDING', failures = 0, next_attempt_at = now()").
		Where("id = ?", models.KindWebhookDelivery.Row(in.DeliveryID)).Where(ofLiveWebhook).Returning("id").Scan(ctx, &id)
	return id, orMissing(err, models.NotFound("delivery").At("deliveryId"))
}
