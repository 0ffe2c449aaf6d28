package workers

import (
	"context"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
)

// sweepQueue is apart from other jobs, so that a slow mail server cannot delay an order's expiry.
const sweepQueue = "sweeps"

type sweepJob struct {
	Name string `json:"name"`
}

func (sweepJob) Kind() string { return "sweep" }

// sweep runs on one of the shop's servers at start and then at each interval. Two runs can overlap
// if one is slow or its server freezes, so it must be safe beside itself.
func (c *crew) sweep(name string, interval time.Duration, run func(context.Context) error) {
	c.sweeps[name] = run
	// A worker for each and one to spare, so that no sweep waits for another's long run.
	c.config.Queues[sweepQueue] = river.QueueConfig{MaxWorkers: len(c.sweeps) + 1}
	c.config.PeriodicJobs = append(c.config.PeriodicJobs, river.NewPeriodicJob(river.PeriodicInterval(interval),
		func() (river.JobArgs, *river.InsertOpts) {
			return sweepJob{name}, &river.InsertOpts{Queue: sweepQueue, MaxAttempts: 1}
		}, &river.PeriodicJobOpts{RunOnStart: true}))
}

// runSweep fails no job, since the next run is the retry.
func (c *crew) runSweep(ctx context.Context, job *river.Job[sweepJob]) error {
	run, known := c.sweeps[job.Args.Name]
	if !known { // a server of another version asked for it
		return nil
	}
	if err := run(ctx); err != nil && ctx.Err() == nil {
		slog.ErrorContext(ctx, "sweep failed", "sweep", job.Args.Name, "error", err)
	}
	return nil
}
