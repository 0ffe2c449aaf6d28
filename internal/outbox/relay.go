// Package outbox hands committed events to consumers, at least once and in order of id.
//
// It never writes to an event. Each consumer has one row with the ids that it has yet to be handed, as
// ranges, so an id that commits late stays pending while those after it go out. Every statement is a
// transaction of its own: a frozen server holds no lock, and a pooler may move it between connections.
package outbox

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"oncecart/internal/wait"
	"oncecart/models"
)

const (
	stepSize = 2000
	// gather is the least time between steps that are not full, so that a busy shop's steps are large.
	gather = 50 * time.Millisecond
	// pollEvery finds what other servers committed.
	pollEvery = 250 * time.Millisecond
)

// Consumer is somewhere that events go. One server at a time works for it, apart from all other consumers.
type Consumer struct {
	Name string
	// Handle may get an event again, after an error or a change of server.
	Handle func(context.Context, Batch) error
	// Beside, if set, runs for as long as this server works for the consumer.
	Beside func(context.Context) error
}

// Relay works for a server's consumers.
type Relay struct {
	pool      *pgxpool.Pool
	followers []*follower
}

// NewRelay makes a relay. Its consumers need not be those of the shop's other servers.
func NewRelay(pool *pgxpool.Pool, consumers ...Consumer) *Relay {
	r := &Relay{pool: pool}
	for _, consumer := range consumers {
		r.followers = append(r.followers, &follower{Consumer: consumer, pool: pool, holder: rand.Text(), woken: wait.NewBell()})
	}
	return r
}

// Enrol has each consumer that is new to the shop start with the next event.
func (r *Relay) Enrol(ctx context.Context) error {
	for _, f := range r.followers {
		_, err := r.pool.Exec(ctx, `INSERT INTO outbox_consumers AS known (name, pending)
			SELECT $1, int8multirange(int8range(coalesce(max(id), 0) + 1, NULL)) FROM outbox
			ON CONFLICT (name) DO UPDATE SET lease_until = greatest(known.lease_until, now())`, f.Name)
		if err != nil {
			return fmt.Errorf("enrolling the %s consumer: %w", f.Name, err)
		}
	}
	return nil
}

// Run relays until its context ends.
func (r *Relay) Run(ctx context.Context) {
	var running sync.WaitGroup
	for _, f := range r.followers {
		running.Go(func() { f.run(ctx) })
	}
	running.Wait()
}

// Wake tells the relay that events have committed. It does not block.
func (r *Relay) Wake() {
	for _, f := range r.followers {
		f.woken.Ring()
	}
}

// Batch is some committed events. It holds only their ids, so a consumer pays for no more than it reads.
type Batch struct {
	// IDs is an int8multirange, for the SQL function events_among.
	IDs  string
	pool *pgxpool.Pool
}

// Events reads those of the given types, or all if none is given.
func (b Batch) Events(ctx context.Context, types ...string) ([]models.StoredEvent, error) {
	rows, _ := b.pool.Query(ctx, `SELECT id, created_at, sequence, type, subject, data FROM events_among($1)
		WHERE $2::text[] IS NULL OR type = ANY($2) ORDER BY id`, pgx.QueryExecModeCacheDescribe, b.IDs, types)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (e models.StoredEvent, _ error) {
		err := row.Scan(&e.ID, &e.CreatedAt, &e.Sequence, &e.Type, (*string)(&e.Subject), (*[]byte)(&e.Data))
		return e, err
	})
}

// follower is one server's work for one consumer.
type follower struct {
	Consumer
	pool   *pgxpool.Pool
	holder string
	woken  wait.Bell
	// failing keeps an outage to one line of the log.
	failing bool
}

func (f *follower) follow(ctx context.Context) error {
	var gaps gapWatch
	for ctx.Err() == nil {
		handled, err := f.step(ctx)
		if err == nil {
			err = gaps.tend(ctx, f.pool, f.Name)
		}
		if err != nil {
			return err
		}
		if f.failing {
			f.failing = false
			slog.InfoContext(ctx, "events flow again", "consumer", f.Name)
		}
		if handled < stepSize {
			wait.For(ctx, gather, nil)
			wait.For(ctx, pollEvery-gather, f.woken)
		}
	}
	return ctx.Err()
}

// step needs no fence: whoever hands events over may strike them out, even a server that has lost the lease.
func (f *follower) step(ctx context.Context) (handled int, _ error) {
	batch := Batch{pool: f.pool}
	err := f.pool.QueryRow(ctx, `SELECT count(*), coalesce(range_agg(int8range(id, id + 1)), '{}')::text
		FROM events_among((SELECT pending FROM outbox_consumers WHERE name = $1), $2)`, f.Name, stepSize).Scan(&handled, &batch.IDs)
	if err != nil || handled == 0 {
		return 0, err
	}
	if err := f.Handle(ctx, batch); err != nil {
		return 0, err
	}
	_, err = f.pool.Exec(ctx, `UPDATE outbox_consumers SET pending = pending - $2::int8multirange WHERE name = $1`, f.Name, batch.IDs)
	return handled, err
}
