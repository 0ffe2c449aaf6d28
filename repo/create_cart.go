package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// CreateCart starts a cart.
func (s *Shop) CreateCart(ctx context.Context, origin mutation.Origin, in models.CreateCartInput) mutation.Result {
	return s.cartCreations.Run(ctx, origin, in)
}

func firstLines(in models.CreateCartInput) cartEdit {
	return lineEdit(nil, in.Lines, (*models.CartRow).AddLines)
}
