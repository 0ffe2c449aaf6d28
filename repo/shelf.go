package repo

import (
	"context"
	"slices"

	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

var selectSellables = db.NewSelect[models.Sellable](`FROM (
	SELECT variants.*, products.title AS product_title FROM variants JOIN products ON products.id = product_id
	WHERE variants.id = ANY($1) AND products.status = 'ACTIVE') AS sellable`)

// sellAdaptively is the ADAPTIVE policy. It has decide take stock off a shelf of the variants, and queues
// the new levels. decide reports whether it sold anything, and must start afresh each time it is called.
//
// Quiet variants are decided unlocked, so refusals take no lock at all; a sale then locks them, and is decided
// once more if they have changed. One hot or pinned variant makes the batch lock first.
func (s *Shop) sellAdaptively(ctx context.Context, tx *mutation.Tx, ids []int64, decide func(models.Shelf) bool) error {
	tx.Under(models.LockPolicyAdaptive)
	slices.Sort(ids)
	ids = slices.Compact(ids)

	var seen, shelf models.Shelf
	if !s.contention.AnyHot(ids, tx.Now) {
		var err error
		if seen, err = readShelf(ctx, tx, ids); err != nil {
			return err
		}
		if !s.heatPinned(tx, seen) {
			if shelf = seen.Clone(); !decide(shelf) {
				return nil
			}
		}
	}

	tx.Lock(variantRows, ids...)
	locked, err := readShelf(ctx, tx, ids)
	if err != nil {
		return err
	}
	if shelf == nil || s.conflicts(tx, seen, locked) {
		shelf = locked.Clone()
		decide(shelf)
	}

	var sold []*models.Variant
	for id, variant := range shelf {
		if variant.Stock == locked[id].Stock {
			continue
		}
		if !variant.AvailableForSale() {
			variant.EventSequence++
			tx.Emit(variant.Event("stock.depleted", s.Currency))
		}
		sold = append(sold, &variant.Variant)
	}
	updateStock.Queue(tx.Tx, sold...)
	return nil
}

func readShelf(ctx context.Context, tx *mutation.Tx, ids []int64) (models.Shelf, error) {
	shelf := make(models.Shelf, len(ids))
	selectSellables.Queue(tx.Tx, func(variant *models.Sellable) { shelf[variant.ID] = variant }, ids)
	return shelf, tx.Flush(ctx)
}

// heatPinned reports whether a variant is pinned pessimistic, and has the next batches lock it without looking first.
func (s *Shop) heatPinned(tx *mutation.Tx, shelf models.Shelf) (pinned bool) {
	for id, variant := range shelf {
		if variant.StockPolicy == models.StockPolicyPessimistic {
			s.contention.Heat(id, tx.Now)
			pinned = true
		}
	}
	return pinned
}

// conflicts reports whether anything that an unlocked decision used has changed, and counts that against each variant.
func (s *Shop) conflicts(tx *mutation.Tx, seen, locked models.Shelf) bool {
	conflict := len(seen) != len(locked)
	for id, before := range seen {
		now := locked[id]
		changed := now == nil || tx.Held(variantRows, id) || now.Stock != before.Stock || now.EventSequence != before.EventSequence
		if before.StockPolicy == models.StockPolicyAdaptive {
			s.contention.Observe(id, changed, tx.Now)
		}
		conflict = conflict || changed
	}
	return conflict
}
