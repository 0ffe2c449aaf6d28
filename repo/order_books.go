package repo

import (
	"context"

	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

const ofOrders = " WHERE order_id = ANY($1) ORDER BY order_id, position"

var (
	selectPayments     = db.NewSelect[models.Payment]("FROM payments" + ofOrders)
	selectRefunds      = db.NewSelect[models.Refund]("FROM refunds" + ofOrders)
	selectFulfillments = db.NewSelect[models.Fulfillment]("FROM fulfillments" + ofOrders)

	updateOrders = db.NewUpdate[models.Order]("status", "event_sequence", "expires_at", "history",
		"paid", "refunded", "charged_back", "credited", "refund_due", "points_taken", "points_given")
	updateOrderLines = db.NewUpdate[models.OrderLine]("fulfilled_quantity", "refunded_quantity", "dropped_quantity", "restocked_quantity")
	insertPayments   = db.NewInsert[models.Payment]()
	updatePayments   = db.NewUpdate[models.Payment]("amount", "foreign_currency", "state", "reference", "refunded",
		"disputes", "failure", "unwanted", "due_at", "checks")
	insertRefunds      = db.NewInsert[models.Refund]()
	updateRefunds      = db.NewUpdate[models.Refund]("parts")
	insertFulfillments = db.NewInsert[models.Fulfillment]()
)

// OrderEntries are the payments, refunds and fulfillments of orders that the caller has been shown.
func (s *Shop) OrderEntries(ctx context.Context, orderIDs []int64) (entries map[int64]models.Entries, _ error) {
	err := pipelined(ctx, s.db, func(tx *db.Tx) { entries = readEntries(tx, orderIDs) })
	return entries, err
}

// readEntries fills the map at the next flush.
func readEntries(tx *db.Tx, orderIDs []int64) map[int64]models.Entries {
	byOrder := map[int64]models.Entries{}
	selectPayments.Queue(tx, func(payment *models.Payment) {
		entries := byOrder[payment.OrderID]
		entries.Payments = append(entries.Payments, payment)
		byOrder[payment.OrderID] = entries
	}, orderIDs)
	selectRefunds.Queue(tx, func(refund *models.Refund) {
		entries := byOrder[refund.OrderID]
		entries.Refunds = append(entries.Refunds, refund)
		byOrder[refund.OrderID] = entries
	}, orderIDs)
	selectFulfillments.Queue(tx, func(fulfillment *models.Fulfillment) {
		entries := byOrder[fulfillment.OrderID]
		entries.Fulfillments = append(entries.Fulfillments, fulfillment)
		byOrder[fulfillment.OrderID] = entries
	}, orderIDs)
	return byOrder
}

// books are the orders that one transaction has locked. Every change of a placed order's state or money,
// whoever asks for it, is made in one of these and written by save.
type books struct {
	shop    *Shop
	tx      *mutation.Tx
	orders  map[int64]*models.Order
	entries map[int64]models.Entries
	byID    map[int64]*models.OrderBook
	opened  []*models.OrderBook
}

// lockBooks queues the locking and reading of orders. They can be opened after the next flush.
func (s *Shop) lockBooks(tx *mutation.Tx, ids ...int64) *books {
	tx.Lock(orderRows, ids...)
	return s.readBooks(tx, ids)
}

// readBooks is lockBooks for a caller that has queued the locks itself, and opens only the orders that it got.
func (s *Shop) readBooks(tx *mutation.Tx, ids []int64) *books {
	return &books{shop: s, tx: tx, orders: readOrders(tx.Tx, ids), entries: readEntries(tx.Tx, ids), byID: make(map[int64]*models.OrderBook, len(ids))}
}

// open is nil if there is no such order.
func (b *books) open(id int64) *models.OrderBook {
	if order := b.orders[id]; order != nil && b.byID[id] == nil {
		b.byID[id] = models.NewOrderBook(order, b.entries[id], b.shop.Currency, b.tx.Now)
		b.opened = append(b.opened, b.byID[id])
	}
	return b.byID[id]
}

// save queues the edits, a statement for each table, and what follows from them for points, coupons and stock.
func (b *books) save(ctx context.Context) error {
	var all models.BookEdits
	var changed, calledOff []*models.Order
	var points []*models.PointEntry
	for _, book := range b.opened {
		edits := &book.Edits
		if len(edits.Events) > 0 {
			changed, points = append(changed, book.Order), append(points, book.SettlePoints(book.Returned())...)
		}
		if edits.CalledOff {
			calledOff = append(calledOff, book.Order)
		}
		for _, event := range edits.Events {
			b.tx.Emit(event)
		}
		all.Lines, all.Restocks = append(all.Lines, edits.Lines...), append(all.Restocks, edits.Restocks...)
		all.Fulfillments = append(all.Fulfillments, edits.Fulfillments...)
		all.Payments.Include(edits.Payments)
		all.Refunds.Include(edits.Refunds)
	}
	updateOrders.Queue(b.tx.Tx, changed...)
	updateOrderLines.Queue(b.tx.Tx, all.Lines...)
	insertPayments.Queue(b.tx.Tx, all.Payments.Added...)
	updatePayments.Queue(b.tx.Tx, all.Payments.Changed...)
	insertRefunds.Queue(b.tx.Tx, all.Refunds.Added...)
	updateRefunds.Queue(b.tx.Tx, all.Refunds.Changed...)
	insertFulfillments.Queue(b.tx.Tx, all.Fulfillments...)
	bookPoints(b.tx, points)
	switch { // no transaction does both
	case len(calledOff) > 0:
		return b.shop.release(ctx, b.tx, calledOff...)
	case len(all.Restocks) > 0:
		return b.shop.returnStock(ctx, b.tx, all.Restocks)
	}
	return nil
}

// editOrder locks one order that the caller may see, edits it and saves it. It returns the order's id.
func (s *Shop) editOrder(ctx context.Context, tx *mutation.Tx, caller models.Caller, id models.ID, edit func(*models.OrderBook) error) (int64, error) {
	row := models.KindOrder.Row(id)
	books := s.lockBooks(tx, row)
	if err := tx.Flush(ctx); err != nil {
		return 0, err
	}
	book := books.open(row)
	if book == nil || !caller.CanSee(book.OwnerID) {
		return 0, models.NotFound("order").At("orderId")
	}
	if err := edit(book); err != nil {
		return row, err
	}
	return row, books.save(ctx)
}

// addEntry is editOrder for an edit that gives the position of an entry, or 0. It returns their packed id.
func (s *Shop) addEntry(ctx context.Context, tx *mutation.Tx, caller models.Caller, id models.ID, add func(*models.OrderBook) (int32, error)) (_ int64, err error) {
	var entry models.Entry
	entry.OrderID, err = s.editOrder(ctx, tx, caller, id, func(book *models.OrderBook) (err error) {
		entry.Position, err = add(book)
		return err
	})
	return entry.Row(), err
}
