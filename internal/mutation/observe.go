package mutation

import (
	"cmp"
	"context"
	"errors"
	"time"

	"oncecart/internal/db"
	"oncecart/internal/metrics"
	"oncecart/internal/telemetry"
	"oncecart/models"
)

var (
	waitsForRow      = metrics.Waits.WithLabelValues("row_held")
	waitsForKey      = metrics.Waits.WithLabelValues("key_in_flight")
	waitsAfterRace   = metrics.Waits.WithLabelValues("conflict")
	waitsForDatabase = metrics.Waits.WithLabelValues("unavailable")
)

// observed runs a transaction under its span and counts it. It has a context of its own: no caller's disconnect can end it.
func (op *operation[In]) observed(batch []*Request[In], stance stance) error {
	ctx, cancel := context.WithTimeout(context.Background(), transactionTimeout)
	defer cancel()
	name, began := cmp.Or(batch[0].origin.Mutation, "keyless"), time.Now()
	if len(batch) == 1 {
		ctx = telemetry.Attribute(ctx, batch[0].asker)
	}
	if telemetry.Tracing() {
		ctx = telemetry.StartTransaction(ctx, name, func(yield func(*telemetry.Request) bool) {
			for _, request := range batch {
				if !yield(request.asker) {
					return
				}
			}
		})
	}

	err := op.transact(ctx, batch, stance)

	result := resultOf(err)
	telemetry.EndTransaction(ctx, result, err)
	metrics.Transactions.WithLabelValues(name, result).Observe(time.Since(began).Seconds())
	if op.batched {
		metrics.BatchSizes.WithLabelValues(name).Observe(float64(len(batch)))
	}
	return err
}

func resultOf(err error) string {
	_, refused := asRefusal(err)
	_, denied := errors.AsType[models.AccessError](err)
	switch failure := db.Classify(err); {
	case err == nil, refused, denied:
		return "ok"
	case errors.Is(err, db.ErrCommitUnknown):
		return "commit_unknown"
	case failure == db.LockTimeout, errors.Is(err, ErrHeld):
		return "lock_timeout"
	case failure == db.Race:
		return "conflict"
	case failure == db.Unavailable:
		return "unavailable"
	default:
		return "fault"
	}
}

func countWait(cause error, pause time.Duration) {
	counter := waitsForDatabase
	switch failure := db.Classify(cause); {
	case errors.Is(cause, errKeyInFlight):
		counter = waitsForKey
	case errors.Is(cause, ErrHeld), failure == db.LockTimeout:
		counter = waitsForRow
	case failure == db.Race:
		counter = waitsAfterRace
	}
	counter.Add(pause.Seconds())
}
