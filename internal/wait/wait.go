// Package wait paces background loops.
package wait

import (
	"context"
	"time"
)

// For waits until the time is up or a bell rings. It is false if the context has ended. bell may be nil.
func For(ctx context.Context, longest time.Duration, bell Bell) bool {
	select {
	case <-time.After(longest):
	case <-bell:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// A Bell wakes one loop. Rings while the loop is busy count as one, and none is lost.
type Bell chan struct{}

// NewBell makes one that has not rung.
func NewBell() Bell { return make(Bell, 1) }

// Ring never blocks.
func (b Bell) Ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}
