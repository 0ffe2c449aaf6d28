package repo

import (
	"context"

	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

// CreateFlashSale schedules a sale.
func (s *Shop) CreateFlashSale(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.CreateFlashSaleInput) (int64, error) {
	variant, err := lockOne[models.Variant](ctx, tx, variantRows, models.KindVariant.Row(in.VariantID))
	switch {
	case err != nil:
		return 0, err
	case variant == nil:
		return 0, models.NotFound("variant").At("variantId")
	case !in.EndsAt.After(tx.Now):
		return 0, models.Refuse(models.ErrorCodeInvalidInput, "endsAt has already passed.").At("endsAt")
	}
	sale := &models.FlashSale{
		VariantID: variant.ID, Price: s.Currency.Money(in.Price), Quantity: in.Quantity,
		PerCustomerLimit: in.PerCustomerLimit, StartsAt: in.StartsAt, EndsAt: in.EndsAt,
	}
	if sale.StartsAt.Before(tx.Now) { // or it could overlap a sale that has just ended
		sale.StartsAt = tx.Now
	}
	if _, err := tx.NewInsert().Model(sale).Returning("id").Exec(ctx); db.Violates(err, "flash_sales_one_at_a_time") {
		return 0, models.Refuse(models.ErrorCodeInvalidState, "The variant has another sale at that time.").At("startsAt").For(variant.ID)
	} else if err != nil {
		return 0, err
	}
	s.announceSale(tx, "sale.created", sale, variant)
	return sale.ID, nil
}
