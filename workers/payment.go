package workers

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"oncecart/internal/payment"
	"oncecart/internal/wait"
	"oncecart/repo"
)

const (
	expiryInterval    = time.Second
	reconcileInterval = time.Second
	// maxWebhookBytes is far above any event that the shop subscribes to.
	maxWebhookBytes = 1 << 20
)

func (c *crew) addPaymentWork() {
	var expiring sync.Mutex
	c.sweep("expire orders", expiryInterval, func(ctx context.Context) error {
		if !expiring.TryLock() { // a long run must not fill the queue's workers with copies of itself
			return nil
		}
		defer expiring.Unlock()
		return c.shop.ExpireOrders(ctx)
	})

	// Not a sweep: it waits on providers, and a crash of the leader must not pause it.
	c.loop(func(ctx context.Context) {
		for ; ctx.Err() == nil; wait.For(ctx, reconcileInterval, nil) {
			if err := c.shop.ReconcilePayments(ctx); err != nil && ctx.Err() == nil {
				slog.ErrorContext(ctx, "reconciling payments", "error", err)
			}
		}
	})
}

// AddWebhookRoutes receives the payment providers' callbacks.
func AddWebhookRoutes(mux *http.ServeMux, shop *repo.Shop) {
	if !shop.UsesStripe() {
		return
	}
	mux.HandleFunc("POST /webhooks/stripe", func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxWebhookBytes))
		if err != nil {
			http.Error(w, "The body is cut short, or over 1 MiB.", http.StatusBadRequest)
			return
		}
		if err = shop.ReceiveStripeWebhook(r.Context(), r.Header, body); err == nil {
			return
		}
		slog.WarnContext(r.Context(), "a Stripe webhook was not accepted", "error", err)
		if errors.Is(err, payment.ErrBadSignature) || errors.Is(err, payment.ErrUnreadableNotice) {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		http.Error(w, "The event was not booked. Deliver it again.", http.StatusServiceUnavailable)
	})
}
