package repo

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/google/uuid"

	"oncecart/internal/broker"
	"oncecart/internal/mutation"
	"oncecart/internal/outbox"
	"oncecart/internal/wait"
	"oncecart/internal/webhook"
	"oncecart/models"
)

// EventSettings are the choices about delivering events, and about how long old rows are kept.
type EventSettings struct {
	NATSURL         string          `name:"nats-url" env:"NATS_URL" placeholder:"URL" help:"A NATS server with JetStream, to publish every event to."`
	NATSStream      string          `name:"nats-stream" env:"ONCECART_NATS_STREAM" default:"oncecart" help:"The stream's name, and the first part of its subjects."`
	WebhookNetworks []netip.Prefix  `env:"ONCECART_WEBHOOK_NETWORKS" placeholder:"CIDR" help:"Private networks that webhooks may reach, such as 10.1.0.0/16,127.0.0.1/32."`
	WebhookRetries  []time.Duration `env:"ONCECART_WEBHOOK_RETRIES" default:"5s,1m,5m,30m,2h,5h,10h,24h,24h" help:"The waits between a delivery's attempts."`

	IdempotencyRetention models.Retention `env:"ONCECART_IDEMPOTENCY_RETENTION" default:"7d" help:"How long an idempotency record stays online before it is archived."`
	EventRetention       models.Retention `env:"ONCECART_EVENT_RETENTION" default:"1d" help:"How long an event stays in the outbox, if every consumer has had it."`
	DeliveryRetention    models.Retention `env:"ONCECART_DELIVERY_RETENTION" default:"14d" help:"How long the log of a webhook delivery is kept."`
}

// events is the part of a Shop that delivers events.
type events struct {
	Relay *outbox.Relay

	eventSource   uuid.UUID
	webhookSender *webhook.Sender
	// deliveriesQueued wakes the sending of webhooks.
	deliveriesQueued wait.Bell
}

func (s *Shop) openEvents() (err error) {
	settings := s.settings.Events
	if slices.ContainsFunc(settings.WebhookRetries, func(delay time.Duration) bool { return delay <= 0 }) {
		return errors.New("ONCECART_WEBHOOK_RETRIES must be waits above zero, such as 5s,1m,2h")
	}
	if s.eventSource, err = uuid.Parse(s.id); err != nil {
		return err
	}
	s.webhookSender, s.deliveriesQueued = webhook.NewSender(settings.WebhookNetworks), wait.NewBell()
	consumers := []outbox.Consumer{{Name: "webhooks", Handle: s.queueDeliveries, Beside: s.sendDeliveries}}
	if settings.NATSURL != "" {
		publisher, err := broker.Open(settings.NATSURL, settings.NATSStream)
		if err != nil {
			return fmt.Errorf("NATS_URL and ONCECART_NATS_STREAM: %w", err)
		}
		s.closers = append(s.closers, publisher.Close)
		consumers = append(consumers, outbox.Consumer{Name: "nats", Handle: s.publishTo(publisher)})
	}
	if s.SendsMail() {
		consumers = append(consumers, outbox.Consumer{Name: "mail", Handle: s.queueOrderMails})
	}
	s.Relay = outbox.NewRelay(s.db.Pool, consumers...)
	s.Runner.OnCommit(func(change mutation.Change) {
		if len(change.Events) > 0 {
			s.Relay.Wake()
		}
	})
	return s.Relay.Enrol(context.Background())
}

// CloudEvent is an event as this shop publishes it.
func (s *Shop) CloudEvent(event *models.StoredEvent) models.CloudEvent {
	return event.CloudEvent(s.eventSource)
}

func (s *Shop) publishTo(publisher *broker.Publisher) func(context.Context, outbox.Batch) error {
	return func(ctx context.Context, batch outbox.Batch) error {
		stored, err := batch.Events(ctx)
		if err != nil {
			return err
		}
		events := make([]models.CloudEvent, len(stored))
		for i := range stored {
			events[i] = s.CloudEvent(&stored[i])
		}
		return publisher.Publish(ctx, events)
	}
}
