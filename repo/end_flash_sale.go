package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// EndFlashSale closes a sale's window now.
func (s *Shop) EndFlashSale(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.EndFlashSaleInput) (int64, error) {
	sale, err := one[models.FlashSale](ctx, tx.NewSelect().Where("id = ?", models.KindFlashSale.Row(in.FlashSaleID)))
	if err != nil {
		return 0, err
	} else if sale == nil {
		return 0, models.NotFound("flash sale").At("flashSaleId")
	}
	variant, err := lockOne[models.Variant](ctx, tx, variantRows, sale.VariantID)
	if err == nil {
		sale, err = lockOne[models.FlashSale](ctx, tx, saleRows, sale.ID)
	}
	if err != nil {
		return 0, err
	}
	if !sale.EndsAt.After(tx.Now) {
		return sale.ID, nil
	}
	if sale.EndsAt = tx.Now; sale.StartsAt.After(tx.Now) {
		sale.StartsAt = tx.Now
	}
	s.announceSale(tx, "sale.ended", sale, variant)
	_, err = tx.NewUpdate().Model(sale).Column("starts_at", "ends_at").WherePK().Exec(ctx)
	return sale.ID, err
}
