// Package workers carries jobs, sweeps and incoming webhooks to the repo. Like resolvers, it holds no SQL
// and no business rules.
package workers

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"oncecart/repo"
)

const (
	jobTimeout = time.Minute
	// rescueAfter is when a job is taken to have died with its server. River's own default is an hour.
	rescueAfter = 2 * time.Minute
	stopTimeout = 10 * time.Second
)

// crew is all the work that a server does beside answering requests.
type crew struct {
	shop   *repo.Shop
	config *river.Config
	sweeps map[string]func(context.Context) error
	loops  []func(context.Context)
}

// Start begins the background work. stop returns once it has ended.
func Start(ctx context.Context, shop *repo.Shop) (stop func(), err error) {
	c := &crew{shop: shop, sweeps: map[string]func(context.Context) error{}, config: &river.Config{
		Workers: river.NewWorkers(), Logger: slog.New(warningsOnly{slog.Default().Handler()}),
		JobTimeout: jobTimeout, RescueStuckJobsAfter: rescueAfter, CompletedJobRetentionPeriod: 10 * time.Minute,
		PollOnly: shop.Pooled(), // LISTEN needs a session of its own
		Queues:   map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 10}},
	}}
	work(c, c.runSweep)
	c.loop(shop.EndOverdueTransactions)
	c.loop(shop.WatchReplica)
	c.sweep("stock crossings", 5*time.Second, shop.SweepStockCrossings)
	c.addAccountWork()
	c.addCheckoutWork()
	c.addPaymentWork()
	c.addEventWork()

	jobs, err := river.NewClient(shop.Jobs.Driver(), c.config)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	if err := jobs.Start(ctx); err != nil {
		cancel()
		return nil, err
	}
	var running sync.WaitGroup
	for _, loop := range c.loops {
		running.Go(func() { loop(ctx) })
	}
	return func() {
		finishing, giveUp := context.WithTimeout(ctx, stopTimeout)
		defer giveUp()
		_ = jobs.Stop(finishing) // a job that outlasts this is cancelled, and run again later
		cancel()
		<-jobs.Stopped()
		running.Wait()
	}, nil
}

// work has this server take jobs of one kind. An error has River run the job again, with backoff.
func work[Args river.JobArgs](c *crew, do func(context.Context, *river.Job[Args]) error) {
	river.AddWorker(c.config.Workers, river.WorkFunc(do))
}

// loop runs on every server until its context ends.
func (c *crew) loop(run func(context.Context)) { c.loops = append(c.loops, run) }

type warningsOnly struct{ slog.Handler }

func (warningsOnly) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }
