package repo

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

// variantSettings are the columns that an edit can change. Whatever writes one holds the lock of the variant's product.
var variantSettings = []string{"title", "sku", "price", "weight_grams", "requires_shipping", "taxable", "tracked", "stock_policy",
	"version", "options", "compare_at_price", "barcode", "image_url", "position", "archived"}

var updateVariants = db.NewUpdate[models.VariantRow](slices.Concat(variantSettings, []string{"backorder", "event_sequence"})...)

// reviseProduct locks a product and its variants, and reads them. It is nil if there is no such product.
func reviseProduct(ctx context.Context, tx *mutation.Tx, id int64) (*models.Revision, error) {
	var variantIDs []int64
	tx.Lock(productRows, id)
	tx.Queue(`SELECT array_agg(id) FROM variants WHERE product_id = $1`, id).QueryRow(func(row pgx.Row) error { return row.Scan(&variantIDs) })
	if err := tx.Flush(ctx); err != nil || len(variantIDs) == 0 {
		return nil, err
	}
	tx.Lock(variantRows, variantIDs...)
	products := readProducts(tx.Tx, []int64{id})
	if err := tx.Flush(ctx); err != nil {
		return nil, err
	}
	return products[id].Revise(), nil
}

// saveRevision writes what changed. path is the input to blame if the variants can no longer be told apart.
func (s *Shop) saveRevision(ctx context.Context, tx *mutation.Tx, revision *models.Revision, path ...any) error {
	if err := revision.SettleVariants(path...); err != nil {
		return err
	}
	changes, _ := revision.Finish()
	revision.UpdatedAt = tx.Now
	if _, err := tx.NewUpdate().Model(indexProducts(tx.Tx, revision.Product)[0]).WherePK().Exec(ctx); err != nil {
		return unlessHandleTaken(err, "product")
	}
	if err := insertVariants(ctx, tx.Tx, changes.Added...); err != nil {
		return err
	}
	updateVariants.Queue(tx.Tx, slices.Concat(changes.Edited, changes.Affected)...)

	for _, variant := range changes.Added {
		tx.Emit(variant.Event("variant.created", s.Currency))
	}
	for _, variant := range changes.Edited {
		tx.Emit(variant.Event("variant.updated", s.Currency))
	}
	tx.Emit(revision.Event("product.updated"))
	return nil
}

// claimVersion is the OPTIMISTIC policy for an edit that is worked out in Go, from a row that it has just locked and read.
func claimVersion(tx *mutation.Tx, version *int32, expected int32, what string) error {
	tx.Under(models.LockPolicyOptimistic)
	if *version != expected {
		return models.Refuse(models.ErrorCodeVersionConflict, "The %s is no longer at version %d.", what, expected).At("expectedVersion")
	}
	*version++
	return nil
}
