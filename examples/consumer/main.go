// Consumer reads the shop's events from NATS and keeps count of the units ordered, in a database of its own.
//
// JetStream can deliver an event twice. Noting its id in the transaction that acts on it makes that harmless.
//
//	NATS_URL=nats://127.0.0.1:4222 DATABASE_URL=postgres://... go run ./examples/consumer
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/jackc/pgx/v5"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

type event struct {
	ID   string
	Data struct {
		Lines []struct {
			VariantID string
			Quantity  int
		}
	}
}

func main() { log.Fatal(run(context.Background())) }

func run(ctx context.Context) error {
	db, err := pgx.Connect(ctx, os.Getenv("DATABASE_URL"))
	if err != nil {
		return err
	}
	if _, err := db.Exec(ctx, `CREATE TABLE IF NOT EXISTS handled (event_id text PRIMARY KEY);
		CREATE TABLE IF NOT EXISTS ordered (variant_id text PRIMARY KEY, units bigint NOT NULL)`); err != nil {
		return err
	}
	conn, err := nats.Connect(os.Getenv("NATS_URL"))
	if err != nil {
		return err
	}
	js, err := jetstream.New(conn)
	if err != nil {
		return err
	}
	consumer, err := js.CreateOrUpdateConsumer(ctx, "oncecart", jetstream.ConsumerConfig{Durable: "units", FilterSubject: "oncecart.order.placed"})
	if err != nil {
		return err
	}
	messages, err := consumer.Messages()
	if err != nil {
		return err
	}
	for {
		message, err := messages.Next()
		if err != nil {
			return err
		}
		if err := pgx.BeginFunc(ctx, db, func(tx pgx.Tx) error { return handle(ctx, tx, message.Data()) }); err != nil {
			return err
		}
		if err := message.Ack(); err != nil { // only after the commit
			return err
		}
	}
}

func handle(ctx context.Context, tx pgx.Tx, body []byte) error {
	var placed event
	if err := json.Unmarshal(body, &placed); err != nil {
		return err
	}
	noted, err := tx.Exec(ctx, `INSERT INTO handled VALUES ($1) ON CONFLICT DO NOTHING`, placed.ID)
	if err != nil || noted.RowsAffected() == 0 {
		return err
	}
	for _, line := range placed.Data.Lines {
		if _, err := tx.Exec(ctx, `INSERT INTO ordered VALUES ($1, $2)
			ON CONFLICT (variant_id) DO UPDATE SET units = ordered.units + $2`, line.VariantID, line.Quantity); err != nil {
			return err
		}
	}
	return nil
}
