package repo

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

const (
	// queuePoll is how soon a server takes over requests that a dead one accepted, or returns to those that it passed over.
	queuePoll = 500 * time.Millisecond
	// stuckAfter is the age past which a request that cannot be placed is refused.
	stuckAfter = 10 * time.Minute
)

// The advisory lock makes this server the one settler until its transaction ends. Freezing ends that too, as it
// does any request's. Nothing depends on it but the order: the keys keep two settlers from doubling a request.
var selectQueueHead = db.NewSelect[models.QueuedOrder](
	`FROM order_queue WHERE id > $1 AND (SELECT pg_try_advisory_xact_lock(hashtext('order_queue'), 0)) ORDER BY id LIMIT $2`)

// dequeue leaves a row that has moved to another owner since it was read, along with its record.
const dequeue = `DELETE FROM order_queue USING unnest($1::bigint[], $2::bigint[]) AS done (id, owner_id)
	WHERE (order_queue.id, order_queue.owner_id) = (done.id, done.owner_id)`

// SettleQueue places queued orders until its context ends. Every server runs it.
func (s *Shop) SettleQueue(ctx context.Context) {
	poll := time.NewTicker(queuePoll)
	defer poll.Stop()
	for after := int64(0); ctx.Err() == nil; {
		began := time.Now()
		last, err := s.settleNext(ctx, after)
		if s.lastRush.Load() > began.UnixNano() { // the queue is there to absorb a rush, so accepting comes first
			time.Sleep(min(2*time.Since(began), queuePoll))
		}
		if err != nil && ctx.Err() == nil && db.Classify(err) != db.Unavailable {
			slog.ErrorContext(ctx, "settling queued orders failed", "error", err)
		}
		next := s.queueGrew
		if last > after {
			after, next = last, ready
		}
		select {
		case <-poll.C:
			after = 0
			s.countQueue(ctx)
		case <-next:
		case <-ctx.Done():
		}
	}
}

var ready = func() chan struct{} {
	closed := make(chan struct{})
	close(closed)
	return closed
}()

func (s *Shop) countQueue(ctx context.Context) {
	var length int64
	if s.db.Pool.QueryRow(ctx, `SELECT count(*) FROM order_queue`).Scan(&length) == nil {
		s.queueLength.Store(length)
	}
}

// settleNext tries the requests that follow an id, and returns the last one's.
func (s *Shop) settleNext(ctx context.Context, after int64) (last int64, _ error) {
	err := s.db.Read(ctx, func(tx *db.Tx) error {
		var requests []*orderRequest
		rows := map[*orderRequest]*models.QueuedOrder{}
		selectQueueHead.Queue(tx, func(row *models.QueuedOrder) {
			request := &orderRequest{Input: *row.Input, Call: models.Call{
				Caller: models.Caller{CustomerID: row.OwnerID}, Key: row.Key, Fingerprint: row.Fingerprint,
			}}
			requests, rows[request], last = append(requests, request), row, row.ID
		}, after, mutation.MaxResumed)
		if err := tx.Flush(ctx); err != nil || len(requests) == 0 {
			return err
		}
		s.resume(requests, rows, func() mutation.Batch[models.PlaceOrderInput] { return &checkout{shop: s} })

		var stuck, moot []*orderRequest
		for _, request := range requests {
			switch {
			case decided(request):
			case errors.Is(request.Err, mutation.ErrNotPending):
				moot = append(moot, request)
			case tx.Now.Sub(rows[request].CreatedAt) > stuckAfter && db.Classify(request.Err) != db.Unavailable:
				slog.ErrorContext(ctx, "a queued order is refused because it cannot be placed", "request", rows[request].ID, "error", request.Err)
				stuck = append(stuck, request)
			}
		}
		s.resume(stuck, rows, func() mutation.Batch[models.PlaceOrderInput] { return givingUp{} })
		queueDequeue(tx, moot, rows)
		return nil
	})
	return last, err
}

func decided(request *orderRequest) bool {
	_, refused := errors.AsType[models.Refusal](request.Err)
	return refused || request.Err == nil
}

func (s *Shop) resume(requests []*orderRequest, rows map[*orderRequest]*models.QueuedOrder, newBatch func() mutation.Batch[models.PlaceOrderInput]) {
	mutation.Resume(s.Runner, orderScope, func() mutation.Batch[models.PlaceOrderInput] {
		return &settling{Batch: newBatch(), rows: rows}
	}, requests)
}

// settling is a batch that also takes the requests that it decides off the queue.
type settling struct {
	mutation.Batch[models.PlaceOrderInput]
	rows map[*orderRequest]*models.QueuedOrder
	done []*orderRequest
}

func (b *settling) Decide(tx *mutation.Tx, request *orderRequest) mutation.Outcome {
	if request.Outcome = b.Batch.Decide(tx, request); decided(request) {
		b.done = append(b.done, request)
	}
	return request.Outcome
}

func (b *settling) Save(ctx context.Context, tx *mutation.Tx) error {
	queueDequeue(tx.Tx, b.done, b.rows)
	return b.Batch.Save(ctx, tx)
}

func queueDequeue(tx *db.Tx, requests []*orderRequest, rows map[*orderRequest]*models.QueuedOrder) {
	if len(requests) == 0 {
		return
	}
	ids, owners := make([]int64, len(requests)), make([]int64, len(requests))
	for i, request := range requests {
		ids[i], owners[i] = rows[request].ID, request.CustomerID
	}
	tx.Queue(dequeue, ids, owners)
}

// givingUp is a batch that refuses every request.
type givingUp struct{}

func (givingUp) Load(context.Context, *mutation.Tx, []*orderRequest) error { return nil }
func (givingUp) Save(context.Context, *mutation.Tx) error                  { return nil }

func (givingUp) Decide(*mutation.Tx, *orderRequest) mutation.Outcome {
	return mutation.Outcome{Err: models.Refuse(models.ErrorCodeInvalidState, "The shop could not place this order. Nothing was ordered.")}
}
