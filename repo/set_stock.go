package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// SetStock sets a variant's stock outright, if it is still what the caller saw.
func (s *Shop) SetStock(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.SetStockInput) (int64, error) {
	tx.Under(models.LockPolicyOptimistic)
	id := models.KindVariant.Row(in.VariantID)
	variant, err := lockOne[models.Variant](ctx, tx, variantRows, id)
	switch {
	case err != nil:
		return 0, err
	case variant == nil:
		return 0, models.NotFound("variant").At("variantId")
	case !variant.Tracked:
		return id, notTracked(id)
	case *variant.StockLevel() != in.ExpectedStock:
		return id, models.Refuse(models.ErrorCodeVersionConflict, "The stock is no longer %d.", in.ExpectedStock).At("expectedStock").For(id)
	}
	insertStockMovements.Queue(tx.Tx, &models.StockMovement{VariantID: id, Delta: int64(in.Stock) - variant.Stock, Reason: models.StockSet})
	variant.Stock = int64(in.Stock)
	variant.EventSequence++
	updateStock.Queue(tx.Tx, variant)
	noteCrossing(tx.Tx, variant, int64(in.ExpectedStock))
	tx.Emit(variant.Event("stock.adjusted", s.Currency))
	return id, nil
}

func notTracked(variantID int64) error {
	return models.Refuse(models.ErrorCodeInvalidState, "The variant's stock is not tracked.").At("variantId").For(variantID)
}
