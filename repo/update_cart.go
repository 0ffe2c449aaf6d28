package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// UpdateCart sets a cart's details. Whether its method suits its address is a notice, since either can come first.
func (s *Shop) UpdateCart(ctx context.Context, tx *mutation.Tx, call models.Call, in models.UpdateCartInput) (int64, error) {
	return editCart(ctx, tx, call.Caller, in.CartID, func(cart *models.CartRow) error {
		in.Apply(cart)
		if in.ShippingMethodID.Value() == nil {
			return nil
		}
		method, err := one[models.ShippingMethod](ctx, tx.NewSelect().Where("id = ?", *cart.ShippingMethodID))
		if method == nil && err == nil {
			return models.NotFound("shipping method").At("shippingMethodId")
		}
		return err
	})
}
