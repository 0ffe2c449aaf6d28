package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"

	"oncecart/models"
)

// hookedEvents leaves out those of every order, which would make a run mostly webhooks. NATS gets them all.
var hookedEvents = []string{"order.updated", "order.cancelled", "order.refunded", "stock.adjusted", "coupon.claimed"}

// receiver is the far end of a webhook.
type receiver struct {
	*httptest.Server
	away     atomic.Bool
	received sync.Map // by event id
}

func newReceiver() *receiver {
	r := new(receiver)
	r.Server = httptest.NewServer(r)
	return r
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if r.away.Load() {
		panic(http.ErrAbortHandler) // hangs up
	}
	var event models.CloudEvent
	if err := json.NewDecoder(request.Body).Decode(&event); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	r.received.Store(event.ID, true)
}
