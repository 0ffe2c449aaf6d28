package repo

import (
	"context"
	"slices"

	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

var (
	insertCarts = db.NewInsert[models.CartRow]()
	updateCarts = db.NewUpdate[models.CartRow]("items", "email", "shipping_address", "billing_address", "shipping_method_id", "coupon_code", "updated_at")
)

// cartEdit is what an input does to a cart. With no cartID it makes one.
type cartEdit struct {
	cartID *models.ID
	// brings is what the market must know of, besides what the cart has.
	brings models.Purchase
	apply  func(*models.CartRow, *models.Market) error
}

func lineEdit(cartID *models.ID, lines []models.LineInput, apply func(*models.CartRow, []models.LineInput, map[int64]*models.Sellable) error) cartEdit {
	return cartEdit{cartID: cartID, brings: models.Purchase{Items: models.ItemsOf(lines)},
		apply: func(cart *models.CartRow, m *models.Market) error { return apply(cart, lines, m.Shelf) }}
}

// cartEditing is one batch of a cart mutation. In a rush these come before every order.
type cartEditing[In any] struct {
	shop   *Shop
	editOf func(In) cartEdit

	market   *market
	carts    map[int64]*models.CartRow
	edits    map[*mutation.Request[In]]cartEdit
	accepted []*mutation.Request[In]
	newIDs   []int64
}

func newCartBatcher[In models.Input](s *Shop, editOf func(In) cartEdit) *mutation.Batcher[In] {
	return mutation.NewBatcher(s.Runner, func() mutation.Batch[In] {
		return &cartEditing[In]{shop: s, editOf: editOf, edits: map[*mutation.Request[In]]cartEdit{}}
	})
}

func (b *cartEditing[In]) Load(ctx context.Context, tx *mutation.Tx, requests []*mutation.Request[In]) (err error) {
	var cartIDs, creatorIDs []int64
	var purchases []models.Purchase
	for _, request := range requests {
		edit := b.editOf(request.Input)
		if edit.cartID == nil {
			creatorIDs = append(creatorIDs, request.CustomerID)
		} else {
			cartIDs = append(cartIDs, models.KindCart.Row(*edit.cartID))
		}
		edit.brings.BuyerID = request.CustomerID
		b.edits[request], purchases = edit, append(purchases, edit.brings)
	}
	tx.Lock(customerRefs, creatorIDs...)
	drawIDs(tx.Tx, "cart_ids", len(creatorIDs), &b.newIDs)
	if b.carts, err = lockCarts(ctx, tx, cartIDs...); err != nil {
		return err
	}
	for _, cart := range b.carts {
		purchases = append(purchases, cart.Purchase())
	}
	for _, purchase := range purchases { // clearing a shipping address leaves the tax to the billing address
		if purchase.BillingAddress != nil {
			purchases = append(purchases, models.Purchase{BillingAddress: purchase.BillingAddress})
		}
	}
	b.market = b.shop.newMarket(tx.Tx, purchases...)
	return b.market.readAll(ctx)
}

func (b *cartEditing[In]) Decide(tx *mutation.Tx, request *mutation.Request[In]) mutation.Outcome {
	edit, cart := b.edits[request], &models.CartRow{OwnerID: request.CustomerID, Items: []models.Item{}}
	if edit.cartID != nil {
		id := models.KindCart.Row(*edit.cartID)
		if cart = b.carts[id]; cart.Open(request.Caller) != nil {
			return mutation.Outcome{ID: id, Err: cart.Open(request.Caller)}
		}
	}
	if tx.Held(cartRows, cart.ID) || tx.Held(customerRefs, request.CustomerID) {
		return mutation.Outcome{Err: mutation.ErrHeld}
	}
	draft := *cart
	draft.Items, draft.UpdatedAt = slices.Clone(cart.Items), tx.Now
	if err := edit.apply(&draft, b.market.Market); err != nil {
		return mutation.Outcome{ID: cart.ID, Err: err}
	}
	*cart, b.accepted = draft, append(b.accepted, request)
	return mutation.Outcome{Object: cart}
}

func (b *cartEditing[In]) Save(_ context.Context, tx *mutation.Tx) error {
	var created, edited []*models.CartRow
	for _, request := range b.accepted {
		cart := request.Object.(*models.CartRow)
		if cart.ID == 0 {
			cart.ID, created = b.newIDs[len(created)], append(created, cart)
		} else {
			edited = append(edited, cart)
		}
		request.ID, request.Object = cart.ID, b.market.PriceCart(cart)
	}
	insertCarts.Queue(tx.Tx, created...)
	updateCarts.Queue(tx.Tx, distinct(edited)...)
	return nil
}
