package repo

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

var (
	selectBuyers     = db.NewSelect[models.Customer]("FROM customers WHERE id = ANY($1)")
	insertOrders     = db.NewInsert[models.Order]()
	insertOrderLines = db.NewInsert[models.OrderLine]()
)

type orderRequest = mutation.Request[models.PlaceOrderInput]

// placeOrders decides a batch of orders in arrival order, and writes each table once.
func (s *Shop) placeOrders(ctx context.Context, tx *mutation.Tx, batch []*orderRequest) error {
	var buyerIDs, variantIDs []int64
	for _, request := range batch {
		buyerIDs = append(buyerIDs, request.CustomerID)
		for _, line := range request.Input.Lines {
			variantIDs = append(variantIDs, models.KindVariant.Row(line.VariantID))
		}
	}
	buyers := make(map[int64]*models.Customer, len(batch))
	tx.Lock(customerRefs, buyerIDs...)
	selectBuyers.Queue(tx.Tx, func(buyer *models.Customer) { buyers[buyer.ID] = buyer }, buyerIDs)

	var orders []*models.Order
	err := s.sellAdaptively(ctx, tx, variantIDs, func(shelf models.Shelf) bool {
		orders = nil
		for _, request := range batch {
			request.Outcome = mutation.Outcome{Err: mutation.ErrHeld}
			if tx.Held(customerRefs, request.CustomerID) || slices.ContainsFunc(request.Input.Lines, func(line models.LineInput) bool {
				return tx.Held(variantRows, models.KindVariant.Row(line.VariantID))
			}) {
				continue
			}
			order, err := shelf.Sell(buyers[request.CustomerID], request.Input)
			if request.Err = err; err == nil {
				order.Key, order.Fingerprint, request.Object = request.Key, request.Fingerprint, order
				orders = append(orders, order)
			}
		}
		return len(orders) > 0
	})
	if err != nil || len(orders) == 0 {
		return err
	}
	var ids []int64
	tx.Queue(`SELECT array_agg(nextval('order_ids')) FROM generate_series(1, $1::int)`, len(orders)).
		QueryRow(func(row pgx.Row) error { return row.Scan(&ids) })
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	var lines []*models.OrderLine
	for i, order := range orders {
		order.ID, order.CreatedAt, order.EventSequence = ids[i], tx.Now, 1
		for _, line := range order.Lines {
			line.OrderID = order.ID
		}
		lines = append(lines, order.Lines...)
		tx.Emit(order.Event("order.placed", s.Currency))
	}
	for _, request := range batch {
		if order, ok := request.Object.(*models.Order); ok {
			request.ID = order.ID
		}
	}
	insertOrders.Queue(tx.Tx, orders...)
	insertOrderLines.Queue(tx.Tx, lines...)
	return nil
}
