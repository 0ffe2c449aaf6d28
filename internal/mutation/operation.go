package mutation

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"oncecart/internal/db"
	"oncecart/models"
)

// BatchWrite is a hot write: it loads what the batch needs, decides each request in order, and queues
// the changes of those that succeeded. An error from it fails the whole transaction.
type BatchWrite[In any] func(ctx context.Context, tx *Tx, batch []*Request[In]) error

// operation runs one write over batches of requests. An ordinary write is a batch of one.
type operation[In any] struct {
	runner  *Runner
	write   BatchWrite[In]
	batched bool
}

// serve takes a request from its input to its answer.
func (op *operation[In]) serve(ctx context.Context, origin Origin, input In, try func(context.Context, *Request[In])) Result {
	key, fingerprint, refusal := inspect(any(input).(models.Input), op.runner.currency)
	result := Result{Payload: models.Payload{ClientMutationID: key}}
	if result.UserErrors = append(checkKey(key), refusal...); len(result.UserErrors) > 0 {
		return result
	}
	request := &Request[In]{Call: models.Call{Caller: origin.Caller, Key: key, Fingerprint: fingerprint}, Input: input, origin: origin}
	err := request.persist(ctx, try)
	if refusal, refused := asRefusal(err); refused {
		result.UserErrors, err = refusal, nil
	}
	result.ID, result.Object, result.Replayed, result.Err = request.ID, request.Object, request.replayed, err
	return result
}

// alone tries a request in a transaction of its own.
func (op *operation[In]) alone(ctx context.Context, request *Request[In]) {
	select {
	case op.runner.slots <- struct{}{}:
		defer func() { <-op.runner.slots }()
		op.settle([]*Request[In]{request}, false)
	case <-time.After(time.Until(request.deadline)):
		request.Outcome = Outcome{Err: errNoTurn}
	case <-ctx.Done():
		request.Outcome = Outcome{Err: errNoTurn}
	}
}

// settle gives every request an outcome, and keeps one request's trouble from its neighbours.
func (op *operation[In]) settle(batch []*Request[In], probe bool) {
	now := time.Now()
	batch = slices.DeleteFunc(slices.Clone(batch), func(request *Request[In]) bool {
		request.Outcome, request.replayed = Outcome{}, false
		if now.After(request.deadline) {
			request.Err = errNoTurn
		}
		return request.Err != nil
	})
	if len(batch) == 0 {
		return
	}

	err := op.transact(batch, probe)
	switch failure := db.Classify(err); {
	case err == nil:
	case failure == db.LockTimeout && !probe:
		op.settle(batch, true)
	case failure != db.Unavailable && len(batch) > 1:
		op.settle(batch[:len(batch)/2], probe)
		op.settle(batch[len(batch)/2:], probe)
	default:
		for _, request := range batch {
			request.Outcome, request.replayed = Outcome{Err: err}, false
			request.inDoubt = request.inDoubt || errors.Is(err, db.ErrCommitUnknown)
		}
	}
}

// transact claims the keys, runs the write for the new ones, and commits effects, records and events together.
// It has a context of its own: no caller's disconnect can end it.
func (op *operation[In]) transact(batch []*Request[In], probe bool) (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), transactionTimeout)
	defer cancel()
	begun, err := op.runner.db.Begin(ctx)
	if err != nil {
		return err
	}
	defer begun.Close(ctx)
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()

	tx := &Tx{Tx: begun, known: &op.runner.held, probe: probe, batched: op.batched}
	fresh, err := claim(ctx, tx, batch)
	if err != nil || len(fresh) == 0 {
		return err
	}
	if err := op.write(ctx, tx, fresh); err != nil {
		return err
	}
	succeeded := slices.IndexFunc(fresh, func(request *Request[In]) bool { return request.Key != "" && request.Err == nil })
	if succeeded >= 0 {
		if err := op.runner.enforce(fresh[succeeded].origin.Mutation, tx.policy); err != nil {
			return err
		}
	}
	record(tx, fresh)
	insertEvents.Queue(tx.Tx, tx.events...)
	return tx.Commit(ctx)
}
