package repo

import (
	"context"

	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

var selectComingSales = db.NewSelect[models.FlashSale](
	`FROM flash_sales WHERE variant_id = ANY(ARRAY(SELECT id FROM variants WHERE product_id = ANY($1))) AND ends_at > now() ORDER BY ends_at DESC`)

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

// readNextSales fills the map, at the next flush, with the running or next sale of each of the products' variants.
func readNextSales(tx *db.Tx, productIDs []int64) map[int64]*models.FlashSale {
	sales := map[int64]*models.FlashSale{}
	selectComingSales.Queue(tx, func(sale *models.FlashSale) { sales[sale.VariantID] = sale }, productIDs) // the earliest comes last
	return sales
}

// announceSale counts a change to a sale as one of its locked variant, so that an order which was
// decided unlocked before it is decided again.
func (s *Shop) announceSale(tx *mutation.Tx, name string, sale *models.FlashSale, variant *models.Variant) {
	variant.EventSequence++
	updateStock.Queue(tx.Tx, variant)
	tx.Emit(sale.Event(name, variant, s.Currency))
}
