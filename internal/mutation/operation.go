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

// steps are a write's two parts. load sees every request, and its statements travel with the claims on their
// keys, which saves a round trip. finish sees the requests that turned out to be new.
type steps[In any] struct {
	load   func(ctx context.Context, tx *Tx, batch []*Request[In]) error
	finish func(ctx context.Context, tx *Tx, fresh []*Request[In]) error
}

// operation runs one write over batches of requests. An ordinary write is a batch of one.
type operation[In any] struct {
	runner *Runner
	// begin is called for each transaction.
	begin   func() steps[In]
	batched bool
	// committing is called as a batch is about to commit.
	committing func()
}

// serve takes a request from its input to its answer.
func (op *operation[In]) serve(ctx context.Context, origin Origin, input In, try func(context.Context, *Request[In])) Result {
	key, fingerprint, refusal := inspect(any(input).(models.Input), op.runner.currency)
	result := Result{Payload: models.Payload{ClientMutationID: key}}
	if result.UserErrors = append(checkKey(key), refusal...); len(result.UserErrors) > 0 {
		return result
	}
	request := &Request[In]{Call: models.Call{Caller: origin.Caller, Key: key, Fingerprint: fingerprint}, Input: input, origin: origin}
	err := op.answer(ctx, request, try)
	if refusal, refused := asRefusal(err); refused {
		result.UserErrors, err = refusal, nil
	}
	result.ID, result.Object, result.Replayed, result.Err = request.ID, request.Object, request.replayed != nil, err
	return result
}

func (op *operation[In]) answer(ctx context.Context, request *Request[In], try func(context.Context, *Request[In])) error {
	if first := op.runner.replays.recall(ctx, request.Call, request.origin.scope()); first != nil {
		request.replay(first)
		return request.Err
	}
	if request.origin.Admit != nil {
		request.veto = request.origin.Admit()
	}
	err := request.persist(ctx, try)
	if request.replayed != nil {
		op.runner.replays.remember(ctx, request.replayed)
	}
	return err
}

// alone tries a request in a transaction of its own.
func (op *operation[In]) alone(ctx context.Context, request *Request[In]) {
	select {
	case op.runner.slots <- struct{}{}:
		defer func() { <-op.runner.slots }()
		op.settle([]*Request[In]{request}, trusting)
	case <-time.After(time.Until(request.deadline)):
		request.Outcome = Outcome{Err: errNoTurn}
	case <-ctx.Done():
		request.Outcome = Outcome{Err: errNoTurn}
	}
}

// settle gives every request an outcome, and keeps one request's trouble from its neighbours.
func (op *operation[In]) settle(batch []*Request[In], stance stance) {
	now := time.Now()
	batch = slices.DeleteFunc(slices.Clone(batch), func(request *Request[In]) bool {
		request.Outcome, request.replayed = Outcome{}, nil
		if now.After(request.deadline) {
			request.Err = errNoTurn
		}
		return request.Err != nil
	})
	if len(batch) == 0 {
		return
	}

	err := op.observed(batch, stance)
	switch failure := db.Classify(err); {
	case err == nil:
	case failure == db.Race && stance < lockingFirst:
		op.settle(batch, lockingFirst)
	case failure == db.LockTimeout && stance < probing:
		op.settle(batch, probing)
	case failure != db.Unavailable && len(batch) > 1:
		op.settle(batch[:len(batch)/2], stance)
		op.settle(batch[len(batch)/2:], stance)
	default:
		for _, request := range batch {
			request.Outcome, request.replayed = Outcome{Err: err}, nil
			request.inDoubt = request.inDoubt || errors.Is(err, db.ErrCommitUnknown)
		}
	}
}

// transact claims the keys, runs the write for the new ones, and commits effects, records and events together.
func (op *operation[In]) transact(ctx context.Context, batch []*Request[In], stance stance) (err error) {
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

	tx, write := &Tx{Tx: begun, known: &op.runner.held, stance: stance, batched: op.batched}, op.begin()
	claims := claim(tx, batch)
	if err := write.load(ctx, tx, batch); err != nil {
		return err
	}
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	fresh := admit(claims, batch)
	if len(fresh) == 0 {
		return nil
	}
	if err := write.finish(ctx, tx, fresh); err != nil {
		return err
	}
	succeeded := slices.IndexFunc(fresh, func(request *Request[In]) bool { return request.Key != "" && request.Err == nil })
	if succeeded >= 0 {
		if err := op.runner.enforce(fresh[succeeded].origin.Mutation, tx.policy); err != nil {
			return err
		}
	}
	change := Change{Records: record(tx, fresh), Events: tx.events}
	insertEvents.Queue(tx.Tx, tx.events...)
	if op.batched {
		op.committing()
	}
	if err = tx.Commit(ctx); err == nil || errors.Is(err, db.ErrCommitUnknown) {
		for _, listener := range op.runner.listeners {
			listener(change)
		}
	}
	return err
}
