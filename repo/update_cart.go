package repo

import (
	"context"
	"slices"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// UpdateCart sets a cart's details. Whether its method suits its address is a notice, since either can come first.
func (s *Shop) UpdateCart(ctx context.Context, origin mutation.Origin, in models.UpdateCartInput) mutation.Result {
	return s.cartDetails.Run(ctx, origin, in)
}

func updatedDetails(in models.UpdateCartInput) cartEdit {
	var given models.CartRow
	in.Apply(&given)
	return cartEdit{cartID: &in.CartID, brings: given.Purchase(), apply: func(cart *models.CartRow, m *models.Market) error {
		in.Apply(cart)
		if id := given.ShippingMethodID; id != nil && !slices.ContainsFunc(m.Methods, func(method *models.ShippingMethod) bool { return method.ID == *id }) {
			return models.NotFound("shipping method").At("shippingMethodId")
		}
		return nil
	}}
}
