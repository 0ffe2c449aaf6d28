package mutation

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"oncecart/internal/db"
	"oncecart/internal/telemetry"
	"oncecart/models"
)

const (
	// maxRaces bounds reruns after deadlocks and unique violations. One is enough unless there is a bug.
	maxRaces       = 5
	firstBackoff   = 4 * time.Millisecond
	longestBackoff = 200 * time.Millisecond
	retryAfter     = 500 * time.Millisecond
)

var (
	// ErrHeld is a write's answer for a request that needs a row which someone else holds.
	// The request waits outside the batch and is tried again.
	ErrHeld = errors.New("a row is held by another transaction")
	// ErrNotPending is Resume's answer for a request whose record is finished, or has moved to another caller.
	ErrNotPending = errors.New("the request has no PROCESSING record")

	errKeyInFlight = errors.New("another transaction has the key")
	errNoTurn      = errors.New("the request did not get its turn")
)

// Request is one call of a mutation. A batch reads its Call and Input, and decides its Outcome.
type Request[In any] struct {
	models.Call
	Input In
	Outcome

	origin   Origin
	veto     error              // from the origin's Admit
	asker    *telemetry.Request // nil for background work
	deadline time.Time
	// replayed is the record that answered it.
	replayed *models.IdempotencyRecord
	resumed  bool
	// inDoubt is set from a lost COMMIT until the key has been looked up again.
	inDoubt bool
	settled chan struct{}
}

// Outcome is what a write decided for one request.
type Outcome struct {
	ID     int64
	Object any
	// Pending records the request as PROCESSING, until Resume settles it.
	Pending bool
	// Err is nil, a models.Refusal or ErrHeld.
	Err error
}

// persist tries the request until it has an answer or has run out of patience. All waiting happens
// here, in the caller's goroutine, where it holds no connection and delays no one else.
func (r *Request[In]) persist(ctx context.Context, try func(context.Context, *Request[In])) error {
	r.deadline, r.asker = time.Now().Add(patience), telemetry.RequestOf(ctx)
	races := 0
	for backoff := firstBackoff; ; backoff = min(2*backoff, longestBackoff) {
		try(ctx, r)
		failure := db.Classify(r.Err)
		if failure == db.Race {
			races++
		}
		waiting := errors.Is(r.Err, ErrHeld) || errors.Is(r.Err, errKeyInFlight)
		switch {
		case errors.Is(r.Err, errNoTurn):
			return r.giveUp()
		case races > maxRaces, failure == db.Fault && !waiting:
			return r.Err
		}
		pause := backoff/2 + rand.N(backoff/2)
		if time.Until(r.deadline) < pause+firstBackoff {
			return r.giveUp()
		}
		countWait(r.Err, pause)
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return r.giveUp()
		}
	}
}

func (r *Request[In]) giveUp() error {
	code, message := models.ErrorCodeBusy, "The shop is busy, and did nothing."
	if r.inDoubt {
		code, message = models.ErrorCodeOutcomeUnknown, "The database did not confirm the write."
	} else if errors.Is(r.Err, errKeyInFlight) {
		code, message = models.ErrorCodeInProgress, "A request with this clientMutationId is still running."
	}
	return models.Refuse(code, "%s Send the same request again.", message).RetryAfter(retryAfter)
}

func asRefusal(err error) (models.Refusal, bool) { return errors.AsType[models.Refusal](err) }
