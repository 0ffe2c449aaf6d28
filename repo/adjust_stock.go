package repo

import (
	"context"
	"database/sql"
	"errors"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// AdjustStock changes a variant's stock by one conditional statement.
func (s *Shop) AdjustStock(ctx context.Context, tx *mutation.Tx, call models.Call, in models.AdjustStockInput) (int64, error) {
	variant := &models.Variant{ID: models.KindVariant.Row(in.VariantID)}
	err := tx.NewUpdate().Model(variant).WherePK().
		Set("stock = stock + ?, event_sequence = event_sequence + 1", in.Delta).
		Where("tracked AND (stock + ?0 >= 0 OR backorder) AND (stock + ?0 <= ?1 OR ?0 < 0)", in.Delta, models.MaxStock).
		Returning("?Columns").Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return variant.ID, whyNotAdjusted(ctx, tx, variant.ID, in.Delta)
	} else if err != nil {
		return 0, err
	}
	insertStockMovements.Queue(tx.Tx, &models.StockMovement{
		VariantID: variant.ID, Delta: int64(in.Delta), Reason: models.StockAdjusted, Key: &call.Key, Fingerprint: call.Fingerprint,
	})
	noteCrossing(tx.Tx, variant, variant.Stock-int64(in.Delta))
	tx.Emit(variant.Event("stock.adjusted", s.Currency))
	return variant.ID, nil
}

func whyNotAdjusted(ctx context.Context, tx *mutation.Tx, id int64, delta int32) error {
	switch variant, err := one[models.Variant](ctx, tx.NewSelect().Where("id = ?", id)); {
	case err != nil:
		return err
	case variant == nil:
		return models.NotFound("variant").At("variantId")
	case !variant.Tracked:
		return notTracked(id)
	case delta > 0:
		return models.Refuse(models.ErrorCodeInvalidInput, "delta would take the stock past %d.", models.MaxStock).At("delta").For(id)
	default:
		return models.Refuse(models.ErrorCodeOutOfStock, "There are not that many units to take away.").At("delta").For(id)
	}
}
