package repo

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"oncecart/internal/adaptive"
	"oncecart/internal/mutation"
	"oncecart/models"
)

// Every change of a variant, bar a sale, counts in its event_sequence.
const expectUnchanged = `SELECT raise_conflict(array_agg(id)) FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) AS seen (id, stock, event_sequence)
	JOIN variants USING (id) WHERE (variants.stock, variants.event_sequence) <> (seen.stock, seen.event_sequence)`

// shelf is the variants that a batch sells from, under the ADAPTIVE policy.
//
// Quiet variants are read and decided unlocked, so a refusal takes no lock at all. The write then locks them and
// checks that they are unchanged; if not, the runner runs the batch once more, locking first. One variant that
// is hot, pinned or on sale makes the batch lock first from the start.
type shelf struct {
	*market
	contention *adaptive.Tracker
	// stockRead is each variant's stock before the batch sold any.
	stockRead map[int64]int64
	locked    bool
}

func (s *shelf) load(ctx context.Context, tx *mutation.Tx) error {
	ids := s.variantIDs
	s.locked = tx.MustLockFirst(variantRows, ids) || s.contention.AnyHot(ids, time.Now())
	if !s.locked {
		s.readShelf()
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		s.locked = s.heatPinned()
	}
	if s.locked {
		tx.Lock(variantRows, ids...)
		tx.Lock(salesOfVariants, ids...)
		s.readShelf()
	}
	err := s.finishReading(ctx)
	s.stockRead = make(map[int64]int64, len(s.Shelf))
	for id, variant := range s.Shelf {
		s.stockRead[id] = variant.Stock
	}
	return err
}

func (s *shelf) held(tx *mutation.Tx, items []models.Item) bool {
	return slices.ContainsFunc(items, func(item models.Item) bool {
		return tx.Held(variantRows, item.VariantID) || tx.Held(salesOfVariants, item.VariantID)
	})
}

// heatPinned reports whether a variant is pinned pessimistic, and has the next batches lock it without looking first.
func (s *shelf) heatPinned() (pinned bool) {
	for id, variant := range s.Shelf {
		if variant.StockPolicy == models.StockPolicyPessimistic || s.Sales[id] != nil {
			s.contention.Heat(id, time.Now())
			pinned = true
		}
	}
	return pinned
}

// save queues the new stock levels. It must come before anything else that the sales write.
func (s *shelf) save(tx *mutation.Tx) {
	if !s.locked {
		s.lockUnchanged(tx)
	}
	var sold []*models.Variant
	for id, variant := range s.Shelf {
		if variant.Stock == s.stockRead[id] {
			continue
		}
		if !variant.AvailableForSale() {
			variant.EventSequence++
			tx.Emit(variant.Event("stock.depleted", s.Rules.Currency))
		}
		noteCrossing(tx.Tx, &variant.Variant, s.stockRead[id])
		sold = append(sold, &variant.Variant)
	}
	updateStock.Queue(tx.Tx, sold...)
}

func (s *shelf) lockUnchanged(tx *mutation.Tx) {
	var ids, stocks, sequences []int64
	for id, variant := range s.Shelf {
		ids, stocks, sequences = append(ids, id), append(stocks, s.stockRead[id]), append(sequences, variant.EventSequence)
	}
	tx.Lock(variantRows, ids...)
	tx.Queue(expectUnchanged, ids, stocks, sequences).QueryRow(func(row pgx.Row) error {
		err := row.Scan(nil)
		var changed []int64
		if conflict, ok := errors.AsType[*pgconn.PgError](err); ok {
			_ = json.Unmarshal([]byte(conflict.Detail), &changed) // any other error names no rows
		}
		now := time.Now()
		for id, variant := range s.Shelf {
			if variant.StockPolicy == models.StockPolicyAdaptive {
				s.contention.Observe(id, slices.Contains(changed, id), now)
			}
		}
		return err
	})
}
