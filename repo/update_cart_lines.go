package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// UpdateCartLines sets quantities in a cart.
func (s *Shop) UpdateCartLines(ctx context.Context, tx *mutation.Tx, call models.Call, in models.UpdateCartLinesInput) (int64, error) {
	shelf := shelfOf(tx, in.Lines)
	return editCart(ctx, tx, call.Caller, in.CartID, func(cart *models.CartRow) error { return cart.SetLines(in.Lines, shelf) })
}
