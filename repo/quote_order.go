package repo

import (
	"context"
	"errors"

	"oncecart/internal/db"
	"oncecart/models"
)

// QuoteOrder prices an order as placeOrder would now.
func (s *Shop) QuoteOrder(ctx context.Context, caller models.Caller, in models.QuoteOrderInput) (*models.Quote, error) {
	pricing, err := s.price(ctx, caller, in)
	if refusal, refused := errors.AsType[models.Refusal](err); refused {
		return &models.Quote{UserErrors: refusal}, nil
	} else if err != nil {
		return nil, err
	}
	return pricing.Quote(), nil
}

func (s *Shop) price(ctx context.Context, caller models.Caller, in models.QuoteOrderInput) (pricing *models.Pricing, _ error) {
	if err := s.Runner.Check(in); err != nil {
		return nil, err
	}
	if err := s.limitCodes(ctx, caller, in.CouponCode); err != nil {
		return nil, err
	}
	err := s.db.Read(ctx, func(tx *db.Tx) error {
		var cart *models.CartRow
		if in.CartID != nil {
			id := models.KindCart.Row(*in.CartID)
			carts, err := readCarts(ctx, tx, id)
			if err != nil {
				return err
			}
			if cart = carts[id]; cart.Open(caller) != nil {
				return cart.Open(caller)
			}
		}
		purchase := in.Purchase(caller.CustomerID, cart)
		m := s.newMarket(tx, purchase)
		if err := m.readAll(ctx); err != nil {
			return err
		}
		pricing = m.Price(&purchase)
		return nil
	})
	return pricing, err
}
