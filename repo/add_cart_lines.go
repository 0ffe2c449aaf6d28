package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// AddCartLines adds units to a cart.
func (s *Shop) AddCartLines(ctx context.Context, tx *mutation.Tx, call models.Call, in models.AddCartLinesInput) (int64, error) {
	shelf := shelfOf(tx, in.Lines)
	return editCart(ctx, tx, call.Caller, in.CartID, func(cart *models.CartRow) error { return cart.AddLines(in.Lines, shelf) })
}
