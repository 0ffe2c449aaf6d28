package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// AddCartLines adds units to a cart.
func (s *Shop) AddCartLines(ctx context.Context, origin mutation.Origin, in models.AddCartLinesInput) mutation.Result {
	return s.cartAdditions.Run(ctx, origin, in)
}

func addedLines(in models.AddCartLinesInput) cartEdit {
	return lineEdit(&in.CartID, in.Lines, (*models.CartRow).AddLines)
}
