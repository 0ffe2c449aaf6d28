package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// UpdateVariant edits a variant, if it is still as the editor saw it.
func (s *Shop) UpdateVariant(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.UpdateVariantInput) (int64, error) {
	variant := &models.Variant{ID: models.KindVariant.Row(in.VariantID)}
	edit := tx.NewUpdate().Model(variant).Set("stock_policy = coalesce(?, stock_policy)", in.StockPolicy)
	if in.Price != nil {
		edit.Set("price = ?", s.Currency.Money(*in.Price))
	}
	if err := editVersioned(ctx, tx, edit, in.ExpectedVersion, "variant", anyRow); err != nil {
		return variant.ID, err
	}
	tx.Emit(variant.Event("variant.updated", s.Currency))
	return variant.ID, nil
}
