package mutation

import (
	"context"
	"sync"
	"time"

	"oncecart/models"
)

const (
	// maxBatch keeps a batch's advisory locks, two for each request, well within PostgreSQL's lock table.
	maxBatch = 256
	// maxQueue is about half a second of work. Past it the answer is a quick BUSY.
	maxQueue = 4096
	// fewestHeld answers are work enough to delay the next batch. They wait no longer than longestHold for its reads.
	fewestHeld  = 16
	longestHold = 5 * time.Millisecond
)

// Batcher group-commits a hot write. Requests that arrive while a transaction runs form the next
// one, so a row is locked and the log flushed once for all of them. There is no timer: a lone request
// is a batch of one.
type Batcher[In models.Input] struct {
	operation[In]

	mu       sync.Mutex
	queue    []*Request[In]
	draining bool
}

// Batch is one transaction of a hot write. An error from it fails the transaction, which is then run
// again in halves until the request at fault is alone.
type Batch[In any] interface {
	// Load locks and reads what the requests need. What it leaves queued is run before Decide. It also
	// sees requests that will turn out to be duplicates, so it must change nothing.
	Load(ctx context.Context, tx *Tx, requests []*Request[In]) error
	// Decide settles one new request in memory, in order of arrival. One that it refuses must leave no trace.
	Decide(tx *Tx, request *Request[In]) Outcome
	// Save queues the changes, a statement for each table. It fills in any ID that Decide could not know.
	Save(ctx context.Context, tx *Tx) error
}

// NewBatcher batches a write. newBatch is called for each transaction.
func NewBatcher[In models.Input](runner *Runner, newBatch func() Batch[In]) *Batcher[In] {
	return &Batcher[In]{operation: operation[In]{runner: runner, batched: true, committing: func() {}, begin: func() steps[In] {
		batch := newBatch()
		return steps[In]{load: batch.Load, finish: func(ctx context.Context, tx *Tx, fresh []*Request[In]) error {
			for _, request := range fresh {
				request.Outcome = batch.Decide(tx, request)
			}
			return batch.Save(ctx, tx)
		}}
	}}}
}

// Run does the write once for the input's key.
func (b *Batcher[In]) Run(ctx context.Context, origin Origin, input In) Result {
	return b.serve(ctx, origin, input, b.join)
}

// join waits for a batch even if the caller has gone, since until then the batch owns the request.
func (b *Batcher[In]) join(_ context.Context, request *Request[In]) {
	request.settled = make(chan struct{})
	b.mu.Lock()
	if len(b.queue) >= maxQueue {
		b.mu.Unlock()
		request.Outcome = Outcome{Err: errNoTurn}
		return
	}
	b.queue = append(b.queue, request)
	if !b.draining {
		b.draining = true
		b.runner.lanes.Go(b.drain)
	}
	b.mu.Unlock()
	<-request.settled
}

// drain holds most of a batch's answers back until the next batch is ready to commit. Their callers then use the cores while
// PostgreSQL writes. All woken at once, they would keep the next batch from its reads, and PostgreSQL would sit idle.
// A quarter of them is work enough for the core that those reads leave free.
func (b *Batcher[In]) drain() {
	for batch := b.next(); len(batch) > 0; {
		b.settle(batch, trusting)
		b.committing()
		settled := batch
		if batch = b.next(); len(batch) == 0 || len(settled) < fewestHeld {
			wake(settled)
			continue
		}
		early, held := settled[:len(settled)/4], settled[len(settled)/4:]
		wake(early)
		b.committing = sync.OnceFunc(func() { wake(held) })
		time.AfterFunc(longestHold, b.committing)
	}
}

func wake[In any](requests []*Request[In]) {
	for _, request := range requests {
		close(request.settled)
	}
}

func (b *Batcher[In]) next() []*Request[In] {
	b.mu.Lock()
	defer b.mu.Unlock()
	size := min(len(b.queue), maxBatch)
	batch := b.queue[:size:size]
	b.queue = b.queue[size:]
	if size == 0 {
		b.queue, b.draining = nil, false
	}
	return batch
}
