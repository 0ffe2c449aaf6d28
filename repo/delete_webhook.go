package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// DeleteWebhook removes a webhook, which hides its deliveries and stops their sending.
func (s *Shop) DeleteWebhook(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.DeleteWebhookInput) (id int64, _ error) {
	err := tx.NewDelete().Table("webhooks").Where("id = ?", models.KindWebhook.Row(in.WebhookID)).Returning("id").Scan(ctx, &id)
	return id, orMissing(err, errNoWebhook)
}
