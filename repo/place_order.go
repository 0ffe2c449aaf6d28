package repo

import (
	"context"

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

// checkout is one batch of placeOrder.
type checkout struct {
	shop     *Shop
	buyers   map[int64]*models.Customer
	shelf    shelf
	accepted []*orderRequest
}

func (s *Shop) newCheckout() mutation.Batch[models.PlaceOrderInput] {
	return &checkout{shop: s, buyers: map[int64]*models.Customer{}, shelf: shelf{contention: &s.contention}}
}

func (c *checkout) Load(ctx context.Context, tx *mutation.Tx, requests []*orderRequest) error {
	var buyerIDs, variantIDs []int64
	for _, request := range requests {
		buyerIDs = append(buyerIDs, request.CustomerID)
		for _, line := range request.Input.Lines {
			variantIDs = append(variantIDs, models.KindVariant.Row(line.VariantID))
		}
	}
	tx.Lock(customerRefs, buyerIDs...)
	selectBuyers.Queue(tx.Tx, func(buyer *models.Customer) { c.buyers[buyer.ID] = buyer }, buyerIDs)
	return c.shelf.load(ctx, tx, variantIDs)
}

func (c *checkout) Decide(tx *mutation.Tx, request *orderRequest) mutation.Outcome {
	held := tx.Held(customerRefs, request.CustomerID)
	for _, line := range request.Input.Lines {
		held = held || tx.Held(variantRows, models.KindVariant.Row(line.VariantID))
	}
	if held {
		return mutation.Outcome{Err: mutation.ErrHeld}
	}
	order, err := c.shelf.Sell(c.buyers[request.CustomerID], request.Input)
	if err != nil {
		return mutation.Outcome{Err: err}
	}
	c.accepted = append(c.accepted, request)
	return mutation.Outcome{Object: order}
}

func (c *checkout) Save(ctx context.Context, tx *mutation.Tx) error {
	if len(c.accepted) == 0 {
		return nil
	}
	// Taken only now, at the cost of a round trip, so that refusals and replays use up no order numbers.
	var ids []int64
	tx.Queue(`SELECT array_agg(nextval('order_ids')) FROM generate_series(1, $1::int)`, len(c.accepted)).
		QueryRow(func(row pgx.Row) error { return row.Scan(&ids) })
	if err := tx.Flush(ctx); err != nil {
		return err
	}

	var orders []*models.Order
	var lines []*models.OrderLine
	for i, request := range c.accepted {
		order := request.Object.(*models.Order)
		request.ID, order.ID = ids[i], ids[i]
		order.Key, order.Fingerprint, order.CreatedAt = request.Key, request.Fingerprint, tx.Now
		method, window, _ := c.shop.paymentTerms.Choose(nil)
		order.PaymentMethod, order.ExpiresAt = method, new(tx.Now.Add(window))
		for _, line := range order.Lines {
			line.OrderID = order.ID
		}
		orders, lines = append(orders, order), append(lines, order.Lines...)
	}
	c.shop.openOrders(tx, orders)
	c.shelf.save(tx, c.shop.Currency)
	insertOrders.Queue(tx.Tx, orders...)
	insertOrderLines.Queue(tx.Tx, lines...)
	return nil
}
