package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// CreateWebhook registers a URL for the events of writes that begin from now on.
func (s *Shop) CreateWebhook(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.CreateWebhookInput) (int64, error) {
	hook := &models.Webhook{
		URL: in.URL, Description: models.Or(in.Description, ""), EventTypes: append([]string{}, in.EventTypes...),
		Secret: models.NewWebhookSecret(), CreatedAt: tx.Now,
	}
	if models.Or(in.Enabled, true) {
		hook.EnabledAt = &tx.Now
	}
	_, err := tx.NewInsert().Model(hook).Exec(ctx)
	return hook.ID, err
}
