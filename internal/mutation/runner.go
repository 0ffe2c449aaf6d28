// Package mutation gives every write its transaction, idempotency, locking policy and retries, so
// that the write itself is only the business rule.
//
// A write has one of two shapes. An ordinary one (Run) has a transaction to itself. A hot one
// (Batcher) shares a transaction with the requests that arrived while the previous one ran.
package mutation

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"oncecart/internal/db"
	"oncecart/internal/redisconn"
	"oncecart/models"
)

const (
	// patience is how long a request may wait in all, for rows, a key or its turn, before it is BUSY.
	patience = 3 * time.Second
	// transactionTimeout is the last resort against a database that has stopped answering.
	transactionTimeout = 10 * time.Second
)

// Runner runs the shop's writes.
type Runner struct {
	db       *db.DB
	currency models.Currency
	policies map[string]models.LockPolicy
	held     heldRows
	sessions *db.Gatherer[int64, bool]
	replays  *replayCache
	// slots keeps ordinary writes to half of the pool, so that batches and reads always find a connection.
	slots     chan struct{}
	lanes     sync.WaitGroup
	listeners []func(Change)
}

// NewRunner takes each mutation's policy, by name, as the schema declares it.
func NewRunner(database *db.DB, redis *redisconn.Client, currency models.Currency, policies map[string]models.LockPolicy) *Runner {
	sessions := gatherSessions(database)
	return &Runner{
		db: database, currency: currency, policies: policies, sessions: sessions, replays: newReplayCache(redis, sessions),
		slots: make(chan struct{}, max(1, database.Pool.Config().MaxConns/2)),
	}
}

// Wait returns when the batches under way have ended.
func (r *Runner) Wait() { r.lanes.Wait() }

// Change is what one transaction committed.
type Change struct {
	Events  []*models.Event
	Records []*models.IdempotencyRecord
}

// OnCommit adds a listener, before any write runs. It hears of this server's commits before their callers do,
// so it must not block. It is a hint: a crash can lose one, and a commit in doubt is reported too.
func (r *Runner) OnCommit(listener func(Change)) { r.listeners = append(r.listeners, listener) }

// Origin is where a request came from.
type Origin struct {
	Mutation string
	// Scope is the mutation whose keys this one shares, if it only queues that one's work.
	Scope   string
	Caller  models.Caller
	TraceID string
	// Admit, if set, is asked once about a request whose key and input are valid. Its error, such as a quota's refusal,
	// is the answer if the request turns out to be new. A retry still gets its replay.
	Admit func() error
}

func (o Origin) scope() string { return cmp.Or(o.Scope, o.Mutation) }

// Result is the answer to a request.
type Result struct {
	models.Payload
	// ID is the object that the write made or concerned, or 0.
	ID int64
	// Object is that object, if the write left it here to save a read. A replay has none.
	Object any
	// Err is an access error or a fault. Refusals are in the payload.
	Err error
}

// Write is an ordinary write. It returns the id of the object for its payload, and may do so beside
// a models.Refusal. A refusal undoes whatever the write had done. The write may be run more than once.
type Write[In models.Input] func(ctx context.Context, tx *Tx, call models.Call, input In) (int64, error)

// Run does an ordinary write once for its key.
func Run[In models.Input](ctx context.Context, r *Runner, origin Origin, input In, write Write[In]) Result {
	op := ordinary(r, func(ctx context.Context, tx *Tx, request *Request[In]) error {
		request.ID, request.Err = write(ctx, tx, request.Call, request.Input)
		if _, refused := asRefusal(request.Err); !refused {
			return request.Err
		}
		return tx.undo(ctx)
	})
	return op.serve(ctx, origin, input, op.alone)
}

// Transact gives a transaction, with the same bounds and retries, to work that has no key: signing
// in, a webhook, a sweep. The work may be run more than once, even after a commit whose outcome was lost.
func (r *Runner) Transact(ctx context.Context, work func(context.Context, *Tx) error) error {
	op := ordinary(r, func(ctx context.Context, tx *Tx, _ *Request[struct{}]) error { return work(ctx, tx) })
	return new(Request[struct{}]).persist(ctx, op.alone)
}

func ordinary[In any](r *Runner, write func(context.Context, *Tx, *Request[In]) error) *operation[In] {
	return &operation[In]{runner: r, begin: func() steps[In] {
		return steps[In]{
			load: func(_ context.Context, tx *Tx, _ []*Request[In]) error {
				tx.Queue("SAVEPOINT write")
				return nil
			},
			finish: func(ctx context.Context, tx *Tx, fresh []*Request[In]) error { return write(ctx, tx, fresh[0]) },
		}
	}}
}

// Check applies an input's own rules, for the mutations and queries that do not go through Run.
func (r *Runner) Check(input models.Input) error {
	_, _, refusal := inspect(input, r.currency)
	return refusal.Err()
}

// enforce compares how a successful write kept others out with what its mutation declares.
func (r *Runner) enforce(mutation string, used models.LockPolicy) error {
	declared := r.policies[mutation]
	lockFree := declared == models.LockPolicyAtomic || declared == models.LockPolicyNone
	if used == declared && declared != "" || used == "" && lockFree {
		return nil
	}
	return fmt.Errorf("%s declares the locking policy %q but ran under %q", mutation, declared, used)
}
