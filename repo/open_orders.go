package repo

import (
	"oncecart/internal/mutation"
	"oncecart/models"
)

// openOrders gives new orders their first state and events. Checkout inserts them afterwards.
func (s *Shop) openOrders(tx *mutation.Tx, orders []*models.Order) {
	var points []*models.PointEntry
	for _, order := range orders {
		points = append(points, order.SettlePoints(0)...)
		order.EventSequence++
		placed := order.Event("order.placed", s.Currency)
		for _, line := range order.Lines {
			placed.Sold = append(placed.Sold, line.VariantID)
		}
		tx.Emit(placed)
		if order.Total == 0 {
			book := models.NewOrderBook(order, models.Entries{}, s.Currency, tx.Now)
			book.ConfirmIfPaid()
			for _, event := range book.Edits.Events {
				tx.Emit(event)
			}
			points = append(points, order.SettlePoints(0)...)
		}
	}
	bookPoints(tx, points)
}
