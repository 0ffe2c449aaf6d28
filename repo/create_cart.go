package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// CreateCart starts a cart.
func (s *Shop) CreateCart(ctx context.Context, tx *mutation.Tx, call models.Call, in models.CreateCartInput) (int64, error) {
	cart, shelf := &models.CartRow{OwnerID: call.CustomerID, Items: []models.Item{}, UpdatedAt: tx.Now}, shelfOf(tx, in.Lines)
	if err := tx.Flush(ctx); err != nil {
		return 0, err
	}
	if err := cart.AddLines(in.Lines, shelf); err != nil {
		return 0, err
	}
	_, err := tx.NewInsert().Model(cart).Column("owner_id", "items", "updated_at").Returning("id").Exec(ctx)
	return cart.ID, err
}
