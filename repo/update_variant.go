package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// UpdateVariant edits a variant, if it is still as the editor saw it.
func (s *Shop) UpdateVariant(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.UpdateVariantInput) (int64, error) {
	id := models.KindVariant.Row(in.VariantID)
	productIDs := readPairs[int64, int64](tx.Tx, selectVariantProducts, []int64{id})
	if err := tx.Flush(ctx); err != nil {
		return 0, err
	}
	product, err := reviseProduct(ctx, tx, productIDs[id])
	if err != nil {
		return 0, err
	} else if product == nil {
		return 0, models.NotFound("variant").At("variantId")
	}
	variant := product.Variant(id)
	if err := claimVersion(tx, &variant.Version, in.ExpectedVersion, "variant"); err != nil {
		return id, err
	}
	if err := in.Apply(variant, s.Currency); err != nil {
		return id, err
	}
	return id, s.saveRevision(ctx, tx, product, "options")
}
