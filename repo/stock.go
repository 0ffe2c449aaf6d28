package repo

import (
	"context"
	"maps"
	"slices"

	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

var (
	selectVariants       = db.NewSelect[models.Variant]("FROM variants WHERE id = ANY($1)")
	updateStock          = db.NewUpdate[models.Variant]("stock", "event_sequence")
	insertStockMovements = db.NewInsert[models.StockMovement]()
)

// release returns the stock, coupons and sale units of locked orders that have just been called off.
func (s *Shop) release(ctx context.Context, tx *mutation.Tx, orders ...*models.Order) error {
	releaseCoupons(tx, orders)
	if err := s.releaseStock(ctx, tx, orders...); err != nil {
		return err
	}
	releaseSaleUnits(tx, orders)
	return nil
}

// releaseStock returns what locked orders took. A unique index lets an order do so once.
func (s *Shop) releaseStock(ctx context.Context, tx *mutation.Tx, orders ...*models.Order) error {
	var movements []*models.StockMovement
	for _, order := range orders {
		taken := map[int64]int64{}
		for _, line := range order.Lines {
			if units := line.UnitsOutOfStock(); units > 0 {
				taken[line.VariantID] += units
			}
		}
		for variantID, units := range taken {
			movements = append(movements, &models.StockMovement{VariantID: variantID, Delta: units, Reason: models.StockReleased, OrderID: &order.ID})
		}
	}
	return s.returnStock(ctx, tx, movements)
}

// returnStock locks the movements' variants, adds the units and writes the history.
func (s *Shop) returnStock(ctx context.Context, tx *mutation.Tx, movements []*models.StockMovement) error {
	units := map[int64]int64{}
	for _, movement := range movements {
		units[movement.VariantID] += movement.Delta
	}
	ids := slices.Collect(maps.Keys(units))
	var variants []*models.Variant
	tx.Lock(variantRows, ids...)
	selectVariants.Queue(tx.Tx, func(variant *models.Variant) { variants = append(variants, variant) }, ids)
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	for _, variant := range variants {
		variant.Stock += units[variant.ID]
		variant.EventSequence++
		noteCrossing(tx.Tx, variant, variant.Stock-units[variant.ID])
		tx.Emit(variant.Event("stock.returned", s.Currency))
	}
	updateStock.Queue(tx.Tx, variants...)
	insertStockMovements.Queue(tx.Tx, movements...)
	return nil
}
