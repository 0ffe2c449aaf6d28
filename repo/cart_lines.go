package repo

import (
	"context"

	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

var insertCarts = db.NewInsert[models.CartRow]()

// lineEdit is what an input does to a cart. With no cartID it makes one.
type lineEdit struct {
	cartID *models.ID
	lines  []models.LineInput
	apply  func(*models.CartRow, []models.LineInput, map[int64]*models.Sellable) error
}

// cartFilling is one batch of createCart, addCartLines or updateCartLines, which in a rush come before every order.
type cartFilling[In any] struct {
	editOf func(In) lineEdit
	carts  map[int64]*models.CartRow
	shelf  map[int64]*models.Sellable

	edited, created []*models.CartRow
	creators        []*mutation.Request[In]
}

func newCartBatcher[In models.Input](runner *mutation.Runner, editOf func(In) lineEdit) *mutation.Batcher[In] {
	return mutation.NewBatcher(runner, func() mutation.Batch[In] {
		return &cartFilling[In]{editOf: editOf, shelf: map[int64]*models.Sellable{}}
	})
}

func (f *cartFilling[In]) Load(ctx context.Context, tx *mutation.Tx, requests []*mutation.Request[In]) (err error) {
	var cartIDs, creatorIDs, variantIDs []int64
	for _, request := range requests {
		edit := f.editOf(request.Input)
		if edit.cartID == nil {
			creatorIDs = append(creatorIDs, request.CustomerID)
		} else {
			cartIDs = append(cartIDs, models.KindCart.Row(*edit.cartID))
		}
		for _, line := range edit.lines {
			variantIDs = append(variantIDs, models.KindVariant.Row(line.VariantID))
		}
	}
	tx.Lock(customerRefs, creatorIDs...)
	selectSellables.Queue(tx.Tx, func(variant *models.Sellable) { f.shelf[variant.ID] = variant }, variantIDs)
	f.carts, err = lockCarts(ctx, tx, cartIDs...)
	return err
}

func (f *cartFilling[In]) Decide(tx *mutation.Tx, request *mutation.Request[In]) mutation.Outcome {
	edit, cart := f.editOf(request.Input), &models.CartRow{OwnerID: request.CustomerID}
	if edit.cartID != nil {
		id := models.KindCart.Row(*edit.cartID)
		if cart = f.carts[id]; cart.Open(request.Caller) != nil {
			return mutation.Outcome{ID: id, Err: cart.Open(request.Caller)}
		}
	}
	if tx.Held(cartRows, cart.ID) || tx.Held(customerRefs, request.CustomerID) {
		return mutation.Outcome{Err: mutation.ErrHeld}
	}
	draft := models.CartRow{Items: append([]models.Item{}, cart.Items...)}
	if err := edit.apply(&draft, edit.lines, f.shelf); err != nil {
		return mutation.Outcome{ID: cart.ID, Err: err}
	}
	cart.Items, cart.UpdatedAt = draft.Items, tx.Now
	if edit.cartID == nil {
		f.created, f.creators = append(f.created, cart), append(f.creators, request)
	} else {
		f.edited = append(f.edited, cart)
	}
	return mutation.Outcome{ID: cart.ID}
}

func (f *cartFilling[In]) Save(ctx context.Context, tx *mutation.Tx) error {
	updateCarts.Queue(tx.Tx, distinct(f.edited)...)
	if len(f.created) == 0 {
		return nil
	}
	ids, err := nextIDs(ctx, tx, "cart_ids", len(f.created))
	if err != nil {
		return err
	}
	for i, id := range ids {
		f.created[i].ID, f.creators[i].ID = id, id
	}
	insertCarts.Queue(tx.Tx, f.created...)
	return nil
}
