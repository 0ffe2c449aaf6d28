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

func addedLines(in models.AddCartLinesInput) lineEdit {
	return lineEdit{cartID: &in.CartID, lines: in.Lines, apply: (*models.CartRow).AddLines}
}
