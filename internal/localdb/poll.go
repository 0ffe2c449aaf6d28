package localdb

import (
	"context"
	"fmt"
	"time"

	"oncecart/internal/wait"
)

const (
	// pollTimeout leaves room for PostgreSQL to replay a full write-ahead log after a crash.
	pollTimeout  = 3 * time.Minute
	pollInterval = 25 * time.Millisecond
)

// poll calls try until it succeeds, ctx ends or pollTimeout passes.
func poll(ctx context.Context, try func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, pollTimeout)
	defer cancel()
	for {
		err := try(ctx)
		if err == nil {
			return nil
		}
		if !wait.For(ctx, pollInterval, nil) {
			return fmt.Errorf("%w: %w", context.Cause(ctx), err)
		}
	}
}
