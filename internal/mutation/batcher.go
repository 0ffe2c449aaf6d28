package mutation

import (
	"context"
	"sync"

	"oncecart/models"
)

const (
	// maxBatch keeps a batch's advisory locks, two for each request, well within PostgreSQL's lock table.
	maxBatch = 256
	// maxQueue is about half a second of work. Past it the answer is a quick BUSY.
	maxQueue = 4096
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

// NewBatcher batches a write.
func NewBatcher[In models.Input](runner *Runner, write BatchWrite[In]) *Batcher[In] {
	return &Batcher[In]{operation: operation[In]{runner: runner, write: write, batched: true}}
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

func (b *Batcher[In]) drain() {
	for batch := b.next(); len(batch) > 0; batch = b.next() {
		b.settle(batch, false)
		for _, request := range batch {
			close(request.settled)
		}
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
