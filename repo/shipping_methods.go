package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// ShippingMethods are all of them, oldest first.
func (s *Shop) ShippingMethods(ctx context.Context) ([]models.ShippingMethod, error) {
	var methods []models.ShippingMethod
	err := s.db.NewSelect().Model(&methods).Order("id").Scan(ctx)
	return methods, err
}

// ShippingMethod is nil if there is no such method.
func (s *Shop) ShippingMethod(ctx context.Context, id int64) (*models.ShippingMethod, error) {
	return one[models.ShippingMethod](ctx, s.db.NewSelect().Where("id = ?", id))
}

// CreateShippingMethod adds a method.
func (s *Shop) CreateShippingMethod(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.CreateShippingMethodInput) (int64, error) {
	if count, err := tx.NewSelect().Table("shipping_methods").Count(ctx); err != nil {
		return 0, err
	} else if count >= models.MaxShippingMethods {
		return 0, models.Refuse(models.ErrorCodeInvalidState, "A shop has at most %d shipping methods.", models.MaxShippingMethods)
	}
	method := in.Method.Method(s.Currency)
	_, err := tx.NewInsert().Model(method).Returning("id").Exec(ctx)
	return method.ID, err
}

// UpdateShippingMethod replaces a method's terms, if they are still as the editor saw them.
func (s *Shop) UpdateShippingMethod(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.UpdateShippingMethodInput) (int64, error) {
	method := in.Method.Method(s.Currency)
	method.ID = models.KindShippingMethod.Row(in.ShippingMethodID)
	edit := tx.NewUpdate().Model(method).Set(`name = ?name, country_codes = ?country_codes, price = ?price,
		price_per_kg = ?price_per_kg, max_weight_grams = ?max_weight_grams, free_from = ?free_from`)
	return method.ID, editVersioned(ctx, tx, edit, in.ExpectedVersion, "shippingMethod", anyRow)
}

// DeleteShippingMethod removes a method.
func (s *Shop) DeleteShippingMethod(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.DeleteShippingMethodInput) (int64, error) {
	return 0, deleteOne(ctx, tx, "shipping_methods", models.KindShippingMethod.Row(in.ShippingMethodID),
		models.NotFound("shipping method").At("shippingMethodId"))
}

func deleteOne(ctx context.Context, tx *mutation.Tx, table string, id int64, missing error) error {
	found, err := touched(tx.NewDelete().Table(table).Where("id = ?", id).Exec(ctx))
	if err == nil && !found {
		return missing
	}
	return err
}
