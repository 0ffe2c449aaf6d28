package repo

import (
	"context"

	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

var (
	insertOrders     = db.NewInsert[models.Order]()
	insertOrderLines = db.NewInsert[models.OrderLine]()
	markCartsOrdered = db.NewUpdate[models.CartRow]("order_id")
)

// Drawing ids after the decisions wastes no order numbers on refusals and replays, but takes a round trip. So the batch
// that follows one with this many orders draws them with its reads.
const briskBatch = 16

// PlaceOrder places an order, in a batch with those that arrive beside it.
func (s *Shop) PlaceOrder(ctx context.Context, origin mutation.Origin, in models.PlaceOrderInput) mutation.Result {
	return s.checkouts.Run(ctx, s.limitOrder(ctx, origin, in), in)
}

type orderRequest = mutation.Request[models.PlaceOrderInput]

// checkout is one batch of orders.
type checkout struct {
	shop *Shop
	shelf
	carts     map[int64]*models.CartRow
	purchases map[*orderRequest]*models.Purchase

	accepted     []*orderRequest
	ids          []int64
	orderedCarts []*models.CartRow
}

func (c *checkout) Load(ctx context.Context, tx *mutation.Tx, requests []*orderRequest) (err error) {
	tx.Under(models.LockPolicyAdaptive)
	var cartIDs []int64
	for _, request := range requests {
		if id := request.Input.CartID; id != nil {
			cartIDs = append(cartIDs, models.KindCart.Row(*id))
		}
	}
	if c.carts, err = lockCarts(ctx, tx, cartIDs...); err != nil {
		return err
	}
	purchases := make([]models.Purchase, len(requests))
	c.purchases = make(map[*orderRequest]*models.Purchase, len(requests))
	for i, request := range requests {
		purchases[i], c.purchases[request] = request.Input.Purchase(request.CustomerID, c.cartOf(request)), &purchases[i]
	}
	if c.shop.brisk.Swap(false) {
		drawIDs(tx.Tx, "order_ids", len(requests), &c.ids)
	}

	c.shelf = shelf{market: c.shop.newMarket(tx.Tx, purchases...), contention: &c.shop.contention}
	tx.Lock(customerRefs, c.buyerIDs...)
	c.readBuyers()
	c.readUnpaid()
	c.readTerms()
	tx.Lock(pointRows, c.spenderIDs...)
	c.readPoints()
	if err := c.lockCoupons(ctx, tx); err != nil {
		return err
	}
	return c.load(ctx, tx)
}

func (c *checkout) cartOf(request *orderRequest) *models.CartRow {
	return c.carts[models.KindCart.Row(models.Or(request.Input.CartID, ""))]
}

func (c *checkout) Decide(tx *mutation.Tx, request *orderRequest) mutation.Outcome {
	purchase, cart := c.purchases[request], c.cartOf(request)
	if request.Input.CartID != nil {
		if outcome := refuseCart(tx, request.Caller, cart); outcome.Err != nil {
			return outcome
		}
	}
	if tx.Held(customerRefs, request.CustomerID) || purchase.Points > 0 && tx.Held(pointRows, request.CustomerID) ||
		c.couponHeld(tx, purchase.CouponCode) || c.held(tx, purchase.Items) {
		return mutation.Outcome{Err: mutation.ErrHeld}
	}
	method, window, err := c.shop.paymentTerms.Choose(request.Input.PaymentMethod)
	if err != nil {
		return mutation.Outcome{Err: err}
	}
	order, err := c.Sell(purchase, request.Input.ExpectedTotal)
	if err != nil {
		return mutation.Outcome{Err: err}
	}
	order.Key, order.Fingerprint, order.Remark = request.Key, request.Fingerprint, request.Input.Remark
	order.PaymentMethod, order.CreatedAt, order.ExpiresAt = method, tx.Now, new(tx.Now.Add(window))
	if cart != nil {
		cart.OrderID, c.orderedCarts = &order.ID, append(c.orderedCarts, cart)
	}
	c.accepted = append(c.accepted, request)
	return mutation.Outcome{Object: order}
}

func refuseCart(tx *mutation.Tx, caller models.Caller, cart *models.CartRow) mutation.Outcome {
	switch err := cart.Open(caller); {
	case cart == nil || !caller.CanSee(cart.OwnerID):
		return mutation.Outcome{Err: err}
	case tx.Held(cartRows, cart.ID), cart.OrderID != nil && *cart.OrderID == 0: // its order is in this batch, and has no id yet
		return mutation.Outcome{Err: mutation.ErrHeld}
	default:
		return mutation.Outcome{ID: models.Or(cart.OrderID, 0), Err: err}
	}
}

func (c *checkout) Save(ctx context.Context, tx *mutation.Tx) (err error) {
	if len(c.accepted) == 0 {
		return nil
	}
	c.shop.brisk.Store(len(c.accepted) >= briskBatch)
	if c.ids == nil {
		if c.ids, err = takeIDs(ctx, tx.Tx, "order_ids", len(c.accepted)); err != nil {
			return err
		}
	}
	orders, lines := make([]*models.Order, len(c.accepted)), make([]*models.OrderLine, 0, len(c.accepted))
	for i, request := range c.accepted {
		order := request.Object.(*models.Order)
		request.ID, order.ID = c.ids[i], c.ids[i]
		for _, line := range order.Lines {
			line.OrderID = order.ID
		}
		orders[i], lines = order, append(lines, order.Lines...)
	}
	c.shop.openOrders(tx, orders)
	c.save(tx)
	insertOrders.Queue(tx.Tx, orders...)
	insertOrderLines.Queue(tx.Tx, lines...)
	c.saveChanges(tx)
	markCartsOrdered.Queue(tx.Tx, c.orderedCarts...)
	return nil
}
