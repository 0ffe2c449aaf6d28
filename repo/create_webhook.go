package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// maxWebhooks bounds the copies of each event, and the connections that the sending server has open.
const maxWebhooks = 50

// CreateWebhook registers a URL for the events of writes that begin from now on.
func (s *Shop) CreateWebhook(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.CreateWebhookInput) (int64, error) {
	if err := lockWebhookList(ctx, tx); err != nil {
		return 0, err
	}
	if count, err := tx.NewSelect().Table("webhooks").Count(ctx); err != nil {
		return 0, err
	} else if count >= maxWebhooks {
		return 0, models.Refuse(models.ErrorCodeInvalidState, "A shop can have %d webhooks, disabled ones included. Delete one first.", maxWebhooks)
	}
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
