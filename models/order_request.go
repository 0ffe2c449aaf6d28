package models

import (
	"encoding/base64"
	"time"

	"github.com/uptrace/bun"
)

// KindOrderRequest is the kind of a request's id.
const KindOrderRequest Kind = "orderRequest"

// OrderRequest is a request for an order, known by its key.
type OrderRequest struct {
	ClientMutationID string
	Status           OrderRequestStatus
	UserErrors       []UserError
	OrderID          int64
}

// GlobalID implements Node. Like the key that it is made of, it is scoped to the caller.
func (r *OrderRequest) GlobalID() ID {
	return ID(string(KindOrderRequest) + "_" + base64.RawURLEncoding.EncodeToString([]byte(r.ClientMutationID)))
}

// KeyOfOrderRequest undoes OrderRequest.GlobalID. A malformed id gives a key that was never used.
func KeyOfOrderRequest(id ID) string {
	_, encoded := id.Split()
	key, _ := base64.RawURLEncoding.DecodeString(encoded)
	return string(key)
}

// OrderRequestPayload is the answer to placeOrderAsync.
type OrderRequestPayload struct {
	Payload
	Request *OrderRequest
}

// QueuedOrder is a request that waits for its turn.
type QueuedOrder struct {
	bun.BaseModel `bun:"order_queue"`

	ID          int64 `bun:",pk,autoincrement"`
	OwnerID     int64
	CreatedAt   time.Time
	Key         string
	Fingerprint []byte
	Input       *PlaceOrderInput `bun:"type:json"`
}
