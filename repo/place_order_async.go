package repo

import (
	"context"
	"time"

	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

// orderScope is the scope of the keys of placeOrder and placeOrderAsync.
const orderScope = "placeOrder"

// rushBatch is a batch so large that requests must be arriving as fast as they can be stored.
const rushBatch = 64

var (
	insertQueued = db.NewInsert[models.QueuedOrder]()
	errQueueFull = models.Refuse(models.ErrorCodeBusy, "The queue of orders is full. Send the same request again.").RetryAfter(time.Second)
)

// PlaceOrderAsync stores a request for SettleQueue to place.
func (s *Shop) PlaceOrderAsync(ctx context.Context, origin mutation.Origin, in models.PlaceOrderInput) mutation.Result {
	origin.Scope = orderScope
	result := s.enqueuings.Run(ctx, s.limitOrder(ctx, origin, in), in)
	select {
	case s.queueGrew <- struct{}{}:
	default:
	}
	return result
}

// enqueuing is one batch of placeOrderAsync.
type enqueuing struct {
	shop   *Shop
	queued []*models.QueuedOrder
}

func (*enqueuing) Load(_ context.Context, tx *mutation.Tx, _ []*orderRequest) error {
	tx.Under(models.LockPolicyQueued)
	return nil
}

func (e *enqueuing) Decide(tx *mutation.Tx, request *orderRequest) mutation.Outcome {
	if e.shop.queueLength.Load()+int64(len(e.queued)) >= int64(e.shop.settings.Checkout.MaxQueuedOrders) {
		return mutation.Outcome{Err: errQueueFull}
	}
	e.queued = append(e.queued, &models.QueuedOrder{
		OwnerID: request.CustomerID, CreatedAt: tx.Now, Key: request.Key, Fingerprint: request.Fingerprint, Input: &request.Input,
	})
	return mutation.Outcome{Pending: true, Object: &models.OrderRequest{ClientMutationID: request.Key, Status: models.OrderRequestStatusProcessing}}
}

func (e *enqueuing) Save(_ context.Context, tx *mutation.Tx) error {
	insertQueued.Queue(tx.Tx, e.queued...)
	e.shop.queueLength.Add(int64(len(e.queued)))
	if len(e.queued) >= rushBatch {
		e.shop.lastRush.Store(time.Now().UnixNano())
	}
	return nil
}
