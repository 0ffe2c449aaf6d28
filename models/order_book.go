package models

import (
	"slices"
	"time"
)

const (
	// maxEntries is how many payments, refunds or fulfillments the API adds to one order, of each.
	maxEntries = 1000
	// entryIDsPerOrder packs an order's id and an entry's position into one id. It is far above maxEntries because
	// what a provider reports cannot be refused. The view kept_keys has it too.
	entryIDsPerOrder = 100_000
)

// Entry places a payment, refund or fulfillment in its order. Position counts from 1; 0 names the order alone.
type Entry struct {
	OrderID  int64 `bun:",pk"`
	Position int32 `bun:",pk"`
}

// Row packs the entry into one id.
func (e Entry) Row() int64 { return e.OrderID*entryIDsPerOrder + int64(e.Position) }

// EntryAt undoes Entry.Row.
func EntryAt(row int64) Entry {
	return Entry{OrderID: row / entryIDsPerOrder, Position: int32(row % entryIDsPerOrder)}
}

// Entries are an order's rows other than its lines, each list in order of position.
type Entries struct {
	Payments     []*Payment
	Refunds      []*Refund
	Fulfillments []*Fulfillment
}

// At finds the entry at a position in one of the lists of Entries, or nil.
func At[T any](entries []*T, position int32) *T {
	if position < 1 || int(position) > len(entries) {
		return nil
	}
	return entries[position-1]
}

// OrderBook is a locked order with its entries. Every change of a placed order's state or money is one of its
// methods, which collect what must be written in Edits. A method that refuses has changed nothing.
type OrderBook struct {
	*Order
	Entries
	Edits BookEdits

	now      time.Time
	currency Currency
}

// BookEdits is what has changed in an OrderBook. The order's own row has if there are Events.
type BookEdits struct {
	Events       []Event
	Lines        []*OrderLine
	Payments     Edited[Payment]
	Refunds      Edited[Refund]
	Fulfillments []*Fulfillment
	Restocks     []*StockMovement
	CalledOff    bool
}

// Edited is the rows of one table to insert and to update.
type Edited[T any] struct{ Added, Changed []*T }

// Include adds the rows of another order.
func (e *Edited[T]) Include(other Edited[T]) {
	e.Added, e.Changed = append(e.Added, other.Added...), append(e.Changed, other.Changed...)
}

func (e *Edited[T]) change(row *T) {
	if !slices.Contains(e.Added, row) && !slices.Contains(e.Changed, row) {
		e.Changed = append(e.Changed, row)
	}
}

// NewOrderBook opens an order for changes that happen at now.
func NewOrderBook(order *Order, entries Entries, currency Currency, now time.Time) *OrderBook {
	return &OrderBook{Order: order, Entries: entries, currency: currency, now: now}
}

// note follows every change. It works the takings out again, and writes the history and the event.
func (b *OrderBook) note(kind OrderChangeKind, subject Node) {
	b.tally()
	change := OrderChange{Kind: kind, Status: b.Status, CreatedAt: b.now}
	if subject != nil {
		change.SubjectID = new(subject.GlobalID())
	}
	b.Changes = append(b.Changes, change)
	b.EventSequence++
	b.Edits.Events = append(b.Edits.Events, b.eventAbout(eventTypes[kind], b.currency, subject))
	b.ConfirmIfPaid()
	b.giveUpStalePayments()
}

func (b *OrderBook) tally() {
	b.Paid, b.Refunded, b.ChargedBack = 0, 0, 0
	for _, payment := range b.Payments {
		if payment.State == PaymentStateSucceeded && payment.ForeignCurrency == nil {
			b.Paid += payment.Units
			b.Refunded += payment.Refunded
			b.ChargedBack += payment.chargedBack()
		}
	}
	b.RefundDue = max(b.held()-b.owed(), 0)
}

// ConfirmIfPaid confirms an order whose total the shop holds. A new order that costs nothing is one.
func (b *OrderBook) ConfirmIfPaid() {
	if b.held() >= b.Total && b.move(actionPay) {
		b.note(OrderChangeKindPaid, nil)
	}
}

func (b *OrderBook) nextEntry(count int) Entry {
	return Entry{OrderID: b.ID, Position: int32(count + 1)}
}

func tooMany(entries string, limit int) Refusal {
	return Refuse(ErrorCodeInvalidState, "An order can have at most %d %s.", limit, entries).At("orderId")
}
