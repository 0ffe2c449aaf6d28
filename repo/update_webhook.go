package repo

import (
	"context"

	"github.com/uptrace/bun/dialect/pgdialect"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// UpdateWebhook changes the fields that were given.
func (s *Shop) UpdateWebhook(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.UpdateWebhookInput) (id int64, _ error) {
	edit := tx.NewUpdate().Table("webhooks").Where("id = ?", models.KindWebhook.Row(in.WebhookID)).
		Set("url = coalesce(?, url)", in.URL).
		Set("description = coalesce(?, description)", in.Description)
	if in.EventTypes != nil {
		edit.Set("event_types = ?", pgdialect.Array(in.EventTypes))
	}
	if in.Enabled != nil {
		edit.Set("enabled_at = CASE WHEN ? THEN coalesce(enabled_at, now()) END", *in.Enabled)
	}
	if models.Or(in.RotateSecret, false) {
		edit.Set("secret = ?, old_secret = secret, old_secret_until = ?", models.NewWebhookSecret(), tx.Now.Add(models.SecretOverlap))
	}
	err := edit.Returning("id").Scan(ctx, &id)
	return id, orMissing(err, errNoWebhook)
}
