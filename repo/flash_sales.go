package repo

import (
	"context"

	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

var selectNextSales = db.NewSelect[models.FlashSale](`FROM (SELECT next.* FROM unnest($1::bigint[]) AS variant, LATERAL (
	SELECT * FROM flash_sales WHERE variant_id = variant AND ends_at > now() ORDER BY ends_at LIMIT 1) AS next) AS sales`)

// FlashSale is nil if there is no such sale, or a shopper cannot see its variant.
func (s *Shop) FlashSale(ctx context.Context, caller models.Caller, id int64) (*models.FlashSale, error) {
	query := s.db.NewSelect().Where("id = ?", id)
	if !caller.IsStaff() {
		query.Where("EXISTS (SELECT FROM sellable_variants WHERE id = variant_id)")
	}
	return one[models.FlashSale](ctx, query)
}

// FlashSales is a page of every sale, newest first.
func (s *Shop) FlashSales(ctx context.Context, page models.Page) (*models.FlashSaleConnection, error) {
	sales, err := all[models.FlashSale](ctx, newestFirst(s.db.NewSelect(), page))
	return models.NewConnection(page, sales, func(s *models.FlashSale) models.Cursor { return models.Cursor{ID: s.ID} }), err
}

// NextSales are the sales that are running or next, of those variants that have one.
func (s *Shop) NextSales(ctx context.Context, variantIDs []int64) ([]*models.FlashSale, error) {
	return selectNextSales.All(ctx, s.db, variantIDs)
}

// announceSale counts a change to a sale as one of its locked variant, so that an order which was
// decided unlocked before it is decided again.
func (s *Shop) announceSale(tx *mutation.Tx, name string, sale *models.FlashSale, variant *models.Variant) {
	variant.EventSequence++
	updateStock.Queue(tx.Tx, variant)
	tx.Emit(sale.Event(name, variant, s.Currency))
}
