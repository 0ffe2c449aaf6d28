package models

import (
	"slices"
	"strings"

	"github.com/uptrace/bun"
)

// EventTypes are all that the shop emits. The tests fail on any other.
var EventTypes = []string{
	"collection.created", "collection.updated",
	"coupon.claimed", "coupon.created", "coupon.disabled", "coupon.exhausted",
	"order.cancelled", "order.expired", "order.fulfilled", "order.paid", "order.placed", "order.refunded", "order.updated",
	"payment.cancelled", "payment.disputed", "payment.failed", "payment.processing",
	"payment.refund_failed", "payment.refund_pending", "payment.stray", "payment.succeeded",
	"product.created", "product.updated", "sale.created", "sale.ended",
	"stock.adjusted", "stock.depleted", "stock.returned", "variant.created", "variant.updated",
}

func matchesAnEventType(filter string) bool {
	return slices.ContainsFunc(EventTypes, func(name string) bool {
		group, _, _ := strings.Cut(name, ".")
		return filter == name || filter == group+".*"
	})
}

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
