package main

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"oncecart/models"
)

// checkProvider compares the money that Stripe holds with the books, in both directions.
func (s *stage) checkProvider(ctx context.Context) error {
	type money struct{ Received, Refunded int64 }
	booked := map[string]money{}
	rows, _ := s.db.Query(ctx, `SELECT reference, amount, refunded FROM payments WHERE method = 'STRIPE' AND state = 'SUCCEEDED'`)
	var reference string
	var ours money
	_, err := pgx.ForEachRow(rows, []any{&reference, &ours.Received, &ours.Refunded}, func() error {
		booked[reference] = ours
		return nil
	})
	if err != nil {
		return err
	}
	for _, intent := range s.stripe.Intents() {
		theirs := money{intent.AmountReceived, s.stripe.Refunded(intent.ID)}
		s.found.expect(theirs == booked[intent.ID], providerAgrees, "%s has %+v, and the books %+v", intent.ID, theirs, booked[intent.ID])
		s.found.expect(intent.Status == "succeeded" || intent.Status == "canceled", providerAgrees, "%s was left as %s", intent.ID, intent.Status)
		delete(booked, intent.ID)
	}
	s.found.expect(len(booked) == 0, providerAgrees, "%d booked payments are unknown to Stripe", len(booked))
	return nil
}

// checkDeliveries looks for each event of the outbox in NATS and at the webhook receiver, and for any other in NATS.
func (s *stage) checkDeliveries(ctx context.Context) error {
	published, err := s.publishedEvents(ctx)
	if err != nil {
		return err
	}
	var shop uuid.UUID
	if err := s.db.QueryRow(ctx, "SELECT id FROM shop").Scan(&shop); err != nil {
		return err
	}
	rows, _ := s.db.Query(ctx, "SELECT id, created_at, type FROM outbox")
	var event models.StoredEvent
	_, err = pgx.ForEachRow(rows, []any{&event.ID, &event.CreatedAt, &event.Type}, func() error {
		id := event.CloudEvent(shop).ID
		s.found.expect(published[id], natsHasEveryEvent, "event %d, %s, is missing", event.ID, event.Type)
		delete(published, id)
		if slices.Contains(hookedEvents, event.Type) {
			_, received := s.receiver.received.Load(id)
			s.found.expect(received, hookHasEveryEvent, "event %d, %s, is missing", event.ID, event.Type)
		}
		return nil
	})
	s.found.expect(len(published) == 0, natsHasEveryEvent, "it has %d that were never committed", len(published))
	return err
}

// publishedEvents reads the ids of the whole stream.
func (s *stage) publishedEvents(ctx context.Context) (map[string]bool, error) {
	conn, err := nats.Connect(s.nats.URL)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	session, err := jetstream.New(conn, jetstream.WithDefaultTimeout(patience))
	if err != nil {
		return nil, err
	}
	consumer, err := session.CreateConsumer(ctx, "oncecart", jetstream.ConsumerConfig{
		AckPolicy: jetstream.AckNonePolicy, HeadersOnly: true, MemoryStorage: true, InactiveThreshold: patience,
	})
	if err != nil {
		return nil, err
	}
	count := consumer.CachedInfo().NumPending
	messages, err := consumer.Messages(jetstream.PullMaxMessages(10_000))
	if err != nil {
		return nil, err
	}
	defer messages.Stop()
	ids := make(map[string]bool, count)
	for range count {
		message, err := messages.Next(jetstream.NextContext(ctx))
		if err != nil {
			return nil, err
		}
		ids[message.Headers().Get(jetstream.MsgIDHeader)] = true
	}
	return ids, nil
}
