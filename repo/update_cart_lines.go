package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// UpdateCartLines sets quantities in a cart.
func (s *Shop) UpdateCartLines(ctx context.Context, origin mutation.Origin, in models.UpdateCartLinesInput) mutation.Result {
	return s.cartUpdates.Run(ctx, origin, in)
}

func updatedLines(in models.UpdateCartLinesInput) cartEdit {
	return lineEdit(&in.CartID, in.Lines, (*models.CartRow).SetLines)
}
