package models

import (
	"math"
	"time"
)

// MaxPoints is the most that the API shows of a balance, and that one order earns.
const MaxPoints = math.MaxInt32

// PointBalance is a customer's points. ID is the customer's.
type PointBalance struct {
	ID     int64 `bun:",pk"`
	Points int64
}

// Spendable is the balance as the API shows it.
func (b *PointBalance) Spendable() int32 {
	if b == nil {
		return 0
	}
	return int32(min(max(b.Points, 0), MaxPoints))
}

// PointEntry is a line of the ledger whose sum is a balance.
type PointEntry struct {
	ID          int64 `bun:",pk,autoincrement"`
	CustomerID  int64
	Delta       int64
	Balance     int64
	Reason      PointReason
	OrderID     *int64
	Note        *string
	Key         *string
	Fingerprint []byte
	CreatedAt   time.Time `bun:",nullzero,default:now()"`
}

// The API's containers of points.
type (
	PointEntryConnection = Connection[PointEntry]
	PointEntryEdge       = Edge[PointEntry]
	AdjustPointsPayload  struct {
		Payload
		Customer *Customer
	}
)

// OrderPoints is an order's part in its owner's balance.
type OrderPoints struct {
	// PointsSpent and PointsToEarn are fixed when the order is placed. A guest's has neither.
	PointsSpent, PointsToEarn int64
	// PointsTaken and PointsGiven are how many of each the ledger holds now.
	PointsTaken, PointsGiven int64
}

// SettlePoints brings the order's points in line with its state, and returns the entries that say so.
// returned is how much of the total has gone back to the buyer, whose points follow in proportion.
func (o *Order) SettlePoints(returned Money) (entries []*PointEntry) {
	taken, given := o.PointsSpent, int64(0)
	switch o.Status {
	case OrderStatusCancelled, OrderStatusExpired:
		taken = 0
	case OrderStatusConfirmed, OrderStatusCompleted:
		given = o.PointsToEarn
		if kept, whole := o.keptShare(returned); whole > 0 {
			taken, given = Prorate(taken, kept, whole), Prorate(given, kept, whole)
		}
	case OrderStatusAwaitingPayment:
	}
	enter := func(delta int64, gain, loss PointReason) {
		if delta != 0 {
			entry := &PointEntry{CustomerID: o.OwnerID, OrderID: &o.ID, Delta: delta, Reason: gain}
			if delta < 0 {
				entry.Reason = loss
			}
			entries = append(entries, entry)
		}
	}
	// Only the first taking is a spend. One that follows a failed refund must not be refused for want of points.
	taking := PointReasonReversed
	if o.EventSequence == 0 {
		taking = PointReasonSpent
	}
	enter(o.PointsTaken-taken, PointReasonReturned, taking)
	enter(given-o.PointsGiven, PointReasonEarned, PointReasonReversed)
	o.PointsTaken, o.PointsGiven = taken, given
	return entries
}

// Check implements Input.
func (in AdjustPointsInput) Check(c Checker) {
	if in.Delta == 0 {
		c.Fail("delta", "must not be 0")
	}
	c.Text("note", in.Note, MaxName)
}
