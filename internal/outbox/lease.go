package outbox

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"golang.org/x/sync/errgroup"

	"oncecart/internal/wait"
)

const (
	// leaseTerm is how long a dead or frozen server keeps a consumer from the others.
	leaseTerm  = 4 * time.Second
	renewEvery = time.Second
)

var errNotHolder = errors.New("another server has the lease")

// run bids for the consumer until its context ends. After a failure it lets go, since another server may fare better.
func (f *follower) run(ctx context.Context) {
	for ; ctx.Err() == nil; wait.For(ctx, renewEvery, nil) {
		if err := f.serveTerm(ctx); ctx.Err() == nil && !errors.Is(err, errNotHolder) && !f.failing {
			f.failing = true
			slog.WarnContext(ctx, "events are waiting in the outbox", "consumer", f.Name, "error", err)
		}
	}
}

func (f *follower) serveTerm(ctx context.Context) error {
	if err := f.lease(ctx); err != nil {
		return err
	}
	defer f.release(ctx)
	term, ctx := errgroup.WithContext(ctx)
	term.Go(func() error { return f.follow(ctx) })
	if f.Beside != nil {
		term.Go(func() error { return f.Beside(ctx) })
	}
	term.Go(func() (err error) {
		for err == nil {
			wait.For(ctx, renewEvery, nil)
			err = f.lease(ctx)
		}
		return err
	})
	return term.Wait()
}

// lease takes the consumer if it is free, or keeps it.
func (f *follower) lease(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, leaseTerm-renewEvery)
	defer cancel()
	won, err := f.pool.Exec(ctx, `UPDATE outbox_consumers SET holder = $2, lease_until = now() + $3::interval
		WHERE name = $1 AND (holder = $2 OR lease_until <= now())`, f.Name, f.holder, leaseTerm)
	if err == nil && won.RowsAffected() == 0 {
		return errNotHolder
	}
	return err
}

func (f *follower) release(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), renewEvery)
	defer cancel()
	// If this fails the lease runs out by itself.
	_, _ = f.pool.Exec(ctx, `UPDATE outbox_consumers SET holder = '', lease_until = now() WHERE name = $1 AND holder = $2`, f.Name, f.holder)
}
