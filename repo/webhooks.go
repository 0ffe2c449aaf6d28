package repo

import (
	"context"
	"database/sql"
	"errors"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"oncecart/models"
)

// ofLiveWebhook leaves out the deliveries of a deleted webhook, which stay until they are pruned.
const ofLiveWebhook = "EXISTS (SELECT FROM webhooks WHERE webhooks.id = webhook_id)"

var errNoWebhook = models.NotFound("webhook").At("webhookId")

// Webhook is nil unless the caller is staff.
func (s *Shop) Webhook(ctx context.Context, caller models.Caller, id int64) (*models.Webhook, error) {
	return staffOnly[models.Webhook](ctx, s, caller, id)
}

// WebhookDelivery is nil unless the caller is staff.
func (s *Shop) WebhookDelivery(ctx context.Context, caller models.Caller, id int64) (*models.WebhookDelivery, error) {
	return one[models.WebhookDelivery](ctx, s.db.NewSelect().Where("id = ? AND ?", id, caller.IsStaff()).Where(ofLiveWebhook))
}

// Webhooks is a page of them, newest first.
func (s *Shop) Webhooks(ctx context.Context, page models.Page) (*models.WebhookConnection, error) {
	hooks, err := all[models.Webhook](ctx, newestFirst(s.db.NewSelect(), page))
	return models.NewConnection(page, hooks, func(w *models.Webhook) models.Cursor { return models.Cursor{ID: w.ID} }), err
}

// WebhookDeliveries is a page of a webhook's log, newest first.
func (s *Shop) WebhookDeliveries(ctx context.Context, webhookID int64, status *models.WebhookDeliveryStatus, page models.Page) (*models.WebhookDeliveryConnection, error) {
	statuses := models.AllWebhookDeliveryStatus
	if status != nil {
		statuses = []models.WebhookDeliveryStatus{*status}
	}
	// A page for each status, merged, lets one index serve the log with and without a filter.
	ofStatus := newestFirst(s.db.NewSelect().Table("webhook_deliveries").Where("webhook_id = ? AND status = wanted", webhookID), page)
	var deliveries []*models.WebhookDelivery
	err := s.db.NewRaw(`SELECT found.* FROM unnest(?::text[]) AS wanted, LATERAL (?) AS found WHERE ? ORDER BY id DESC LIMIT ?`,
		pgdialect.Array(statuses), ofStatus, bun.Safe(ofLiveWebhook), page.Limit()).Scan(ctx, &deliveries)
	return models.NewConnection(page, deliveries, func(d *models.WebhookDelivery) models.Cursor { return models.Cursor{ID: d.ID} }), err
}

// orMissing puts a refusal in the place of a statement's finding no row.
func orMissing(err error, refusal models.Refusal) error {
	if errors.Is(err, sql.ErrNoRows) {
		return refusal
	}
	return err
}
