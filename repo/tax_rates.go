package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// TaxRate is nil if there is no such rate, or the caller is not staff.
func (s *Shop) TaxRate(ctx context.Context, caller models.Caller, id int64) (*models.TaxRate, error) {
	return staffOnly[models.TaxRate](ctx, s, caller, id)
}

// TaxRates is a page of the rates, newest first.
func (s *Shop) TaxRates(ctx context.Context, page models.Page) (*models.TaxRateConnection, error) {
	rates, err := all[models.TaxRate](ctx, newestFirst(s.db.NewSelect(), page))
	return models.NewConnection(page, rates, func(r *models.TaxRate) models.Cursor { return models.Cursor{ID: r.ID} }), err
}

// SetTaxRate adds or replaces the rate of a place.
func (s *Shop) SetTaxRate(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.SetTaxRateInput) (int64, error) {
	rate := in.Rate()
	_, err := tx.NewInsert().Model(rate).On("CONFLICT (country, area) DO UPDATE").
		Set("share = ?share, included_in_prices = ?included_in_prices, applies_to_shipping = ?applies_to_shipping").Returning("id").Exec(ctx)
	return rate.ID, err
}

// DeleteTaxRate removes a rate.
func (s *Shop) DeleteTaxRate(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.DeleteTaxRateInput) (int64, error) {
	return 0, deleteOne(ctx, tx, "tax_rates", models.KindTaxRate.Row(in.TaxRateID), models.NotFound("tax rate").At("taxRateId"))
}
