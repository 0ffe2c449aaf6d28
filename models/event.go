package models

import "github.com/uptrace/bun"

// Event tells other systems of a change. It commits with that change.
type Event struct {
	bun.BaseModel `bun:"outbox"`

	ID      int64 `bun:",pk,autoincrement"`
	Type    string
	Subject ID
	// Sequence counts the subject's events, since deliveries can arrive out of order.
	Sequence int64
	Data     any `bun:"type:json"`
	// Sold lists the variants whose stock a new order took, since a sale has no stock event of its own.
	Sold []int64 `bun:"-"`
}
