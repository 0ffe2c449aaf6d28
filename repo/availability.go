package repo

import (
	"context"

	"github.com/jackc/pgx/v5"

	"oncecart/internal/db"
	"oncecart/models"
)

// Listings find what is in stock, or sold out, by products.in_stock. A sale cannot keep that column, since it locks no
// product. So whatever runs a variant out or brings it back leaves a row in stock_crossings, and a sweep catches up.
// Until then, a listing asks the variants of those products, so it is never out of date.

const crossingsAtOnce = 200

const (
	variantInStock = `NOT archived AND (NOT tracked OR backorder OR stock > 0)`

	// productAvailable is models.Product.AvailableForSale, whatever the product's status.
	productAvailable = `EXISTS (SELECT FROM variants WHERE product_id = product.id AND ` + variantInStock + ` AND NOT EXISTS (
		SELECT FROM flash_sales WHERE variant_id = variants.id AND ends_at > now() AND starts_at <= now() AND sold = quantity) OFFSET 0)`
	// doubtfulProducts are those whose in_stock may not say whether they are available.
	doubtfulProducts = `SELECT product_id FROM stock_crossings UNION ALL SELECT (SELECT product_id FROM variants WHERE id = variant_id)
		FROM flash_sales WHERE tstzrange(starts_at, ends_at) @> now() AND sold = quantity`

	insertCrossing = `INSERT INTO stock_crossings (product_id) VALUES ($1)`
	selectCrossed  = `SELECT ARRAY(SELECT DISTINCT product_id FROM stock_crossings WHERE product_id > $1 ORDER BY product_id LIMIT $2)`
	// One statement has one snapshot, so it removes only the crossings whose stock it sees.
	settleCrossings = `WITH settled AS (DELETE FROM stock_crossings WHERE product_id = ANY($1))
		UPDATE products SET in_stock = NOT in_stock WHERE id = ANY($1)
		AND in_stock <> EXISTS (SELECT FROM variants WHERE product_id = products.id AND ` + variantInStock + ` OFFSET 0)`
)

// noteCrossing must follow every change to the stock of a variant whose product is not being saved with it.
func noteCrossing(tx *db.Tx, variant *models.Variant, stockBefore int64) {
	if variant.Tracked && !variant.Backorder && (stockBefore > 0) != (variant.Stock > 0) {
		tx.Queue(insertCrossing, variant.ProductID)
	}
}

// SweepStockCrossings brings products.in_stock up to date. It leaves a product that is being edited to the next sweep.
func (s *Shop) SweepStockCrossings(ctx context.Context) error {
	for crossed := []int64{0}; ; {
		if err := s.db.Pool.QueryRow(ctx, selectCrossed, crossed[len(crossed)-1], crossingsAtOnce).Scan(&crossed); err != nil || len(crossed) == 0 {
			return err
		}
		err := s.db.Read(ctx, func(tx *db.Tx) error {
			var locked []int64
			tx.Queue(lockFreeProducts, crossed).QueryRow(func(row pgx.Row) error { return row.Scan(&locked) })
			err := tx.Flush(ctx)
			tx.Queue(settleCrossings, locked)
			return err
		})
		if err != nil {
			return err
		}
	}
}
