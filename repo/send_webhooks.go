package repo

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"oncecart/internal/outbox"
	"oncecart/internal/wait"
	"oncecart/internal/webhook"
	"oncecart/models"
)

// dueEvery finds retries and redeliveries. New events need no poll.
const dueEvery = 500 * time.Millisecond

// queueDeliveries gives each webhook its copy of the events that it wants. With no webhook it reads none of them.
func (s *Shop) queueDeliveries(ctx context.Context, batch outbox.Batch) error {
	queued, err := s.db.Pool.Exec(ctx, `INSERT INTO webhook_deliveries
			(webhook_id, event_id, event_created_at, event_sequence, event_type, event_subject, event_data)
		SELECT hook.id, event.id, event.created_at, sequence, type, subject, data
		FROM events_among($1) AS event JOIN webhooks AS hook ON event.created_at >= enabled_at
			AND (event_types = '{}' OR event_types && ARRAY[type, split_part(type, '.', 1) || '.*'])
		WHERE EXISTS (SELECT FROM webhooks WHERE enabled_at IS NOT NULL)
		ORDER BY event.id, hook.id ON CONFLICT DO NOTHING`, batch.IDs)
	if queued.RowsAffected() > 0 {
		s.deliveriesQueued.Ring()
	}
	return err
}

// sendDeliveries runs a lane for each webhook that has deliveries due. A pool of workers would not do: one
// receiver that hangs would come to hold them all.
func (s *Shop) sendDeliveries(ctx context.Context) error {
	lanes, ctx := errgroup.WithContext(ctx)
	var running sync.Map
	lanes.Go(func() error {
		for ; ; wait.For(ctx, dueEvery, s.deliveriesQueued) {
			var due []int64
			err := s.db.NewRaw(`SELECT id FROM webhooks WHERE enabled_at IS NOT NULL AND now() >= (
				SELECT min(next_attempt_at) FROM webhook_deliveries WHERE webhook_id = webhooks.id)`).Scan(ctx, &due)
			if err != nil {
				return err
			}
			for _, id := range due {
				if _, busy := running.LoadOrStore(id, true); !busy {
					lanes.Go(func() error {
						defer running.Delete(id)
						return s.sendDue(ctx, id)
					})
				}
			}
		}
	})
	return lanes.Wait()
}

// sendDue reads the webhook anew for each round, so that an edit takes hold within one timeout.
func (s *Shop) sendDue(ctx context.Context, webhookID int64) error {
	for {
		hook, err := one[models.Webhook](ctx, s.db.NewSelect().Where("id = ? AND enabled_at IS NOT NULL", webhookID))
		if err != nil || hook == nil {
			return err
		}
		due, err := all[models.WebhookDelivery](ctx, s.db.NewSelect().
			Where("webhook_id = ? AND next_attempt_at <= now()", webhookID).Order("next_attempt_at", "id").Limit(webhook.Parallel))
		if err != nil || len(due) == 0 {
			return err
		}
		outcomes := make([]deliveryOutcome, len(due))
		var sending sync.WaitGroup
		for i, delivery := range due {
			sending.Go(func() {
				delay := delivery.Note(s.webhookSender.Send(ctx, hook, s.CloudEvent(&delivery.Event)), s.settings.Events.WebhookRetries)
				outcomes[i] = deliveryOutcome{delivery.ID, delivery.NextAttemptAt, delivery.Status, delivery.Failures, delay.Seconds(), delivery.Attempts}
			})
		}
		sending.Wait()
		// If the context has ended this fails too, so an attempt that we cut short does not count against the receiver.
		if err := s.recordOutcomes(ctx, outcomes); err != nil {
			return err
		}
	}
}

type deliveryOutcome struct {
	ID       int64                        `json:"id"`
	WasDue   *time.Time                   `json:"was_due"`
	Status   models.WebhookDeliveryStatus `json:"status"`
	Failures int32                        `json:"failures"`
	Seconds  float64                      `json:"seconds"`
	Attempts []models.WebhookAttempt      `json:"attempts"`
}

// recordOutcomes passes over a delivery that staff or another server have moved on since it was read.
// Up to a tenth is added to each wait, so that deliveries which failed together do not return together.
func (s *Shop) recordOutcomes(ctx context.Context, outcomes []deliveryOutcome) error {
	text, err := json.Marshal(outcomes)
	if err != nil {
		return err
	}
	_, err = s.db.Pool.Exec(ctx, `UPDATE webhook_deliveries AS delivery
		SET status = outcome.status, failures = outcome.failures, attempts = outcome.attempts,
			next_attempt_at = CASE outcome.status WHEN 'PENDING' THEN now() + make_interval(secs => seconds * (1 + random() / 10)) END
		FROM jsonb_to_recordset($1) AS outcome (id bigint, was_due timestamptz, status text, failures int, seconds float8, attempts jsonb)
		WHERE delivery.id = outcome.id AND next_attempt_at IS NOT DISTINCT FROM was_due`, string(text))
	return err
}
