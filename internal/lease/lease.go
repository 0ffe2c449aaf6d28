// Package lease takes Redis locks that are renewed while they are held. Such a lock makes competitors take turns
// before they reach the database. It has no fencing, and a flush or a freeze loses it, so constraints must stand behind it.
package lease

import (
	"context"
	"errors"
	"time"

	"github.com/bsm/redislock"
)

const (
	// lifetime is how long a dead or frozen holder keeps others waiting.
	lifetime   = time.Second
	renewEvery = lifetime / 3
	// patience outlasts such a holder.
	patience = 2 * lifetime
)

// ErrTaken means that others had the lock for as long as we waited.
var ErrTaken = errors.New("the lock is taken")

// Hold waits for a lock. If Redis cannot give one it returns as if it had, since the work must go on without.
// release is never nil.
func Hold(ctx context.Context, locks *redislock.Client, key string) (release func(), _ error) {
	waiting, stop := context.WithTimeout(ctx, patience)
	defer stop()
	// A strategy counts its attempts, so each call needs its own.
	lock, err := locks.Obtain(waiting, key, lifetime, &redislock.Options{
		RetryStrategy: redislock.ExponentialBackoff(4*time.Millisecond, 64*time.Millisecond),
	})
	// Time that runs out during an attempt, and not between two, is reported as the context's bare error.
	if errors.Is(err, redislock.ErrNotObtained) || err != nil && waiting.Err() != nil {
		return func() {}, ErrTaken
	} else if err != nil {
		return func() {}, nil //nolint:nilerr // Redis is away
	}

	// The work outlives a caller who hangs up, and so must the lock.
	ctx = context.WithoutCancel(ctx)
	released := make(chan struct{})
	renewal := time.AfterFunc(renewEvery, func() {
		for lock.Refresh(ctx, lifetime, nil) == nil {
			select {
			case <-released:
				return
			case <-time.After(renewEvery):
			}
		}
	})
	return func() {
		renewal.Stop()
		close(released)
		_ = lock.Release(ctx) // if this fails it has expired, or soon will
	}, nil
}
