package repo

import (
	"context"

	"github.com/jackc/pgx/v5"

	"oncecart/internal/db"
	"oncecart/internal/shopifycsv"
	"oncecart/models"
)

// ExportProducts hands over every product, oldest first, without its archived variants.
func (s *Shop) ExportProducts(ctx context.Context, use func(*shopifycsv.Product) error) error {
	return eachRow(ctx, s.db, "products", readProducts, func(product *models.Product) error { return use(exportedProduct(product)) })
}

// ExportOrders hands over every order, oldest first.
func (s *Shop) ExportOrders(ctx context.Context, use func(*models.Order) error) error {
	return eachRow(ctx, s.db, "orders", readOrders, use)
}

// eachRow walks a table in steps, as it was at one moment.
func eachRow[T any](ctx context.Context, from *db.DB, table string, read func(*db.Tx, []int64) map[int64]*T, use func(*T) error) error {
	tx, err := from.BeginBulk(ctx, pgx.RepeatableRead)
	if err != nil {
		return err
	}
	defer tx.Close(ctx)
	for ids := []int64{0}; ; {
		tx.Queue(`SELECT ARRAY(SELECT id FROM `+table+` WHERE id > $1 ORDER BY id LIMIT $2)`, ids[len(ids)-1], rowsPerStep).
			QueryRow(func(row pgx.Row) error { return row.Scan(&ids) })
		if err := tx.Flush(ctx); err != nil || len(ids) == 0 {
			return err
		}
		rows := read(tx, ids)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		for _, id := range ids {
			if err := use(rows[id]); err != nil {
				return err
			}
		}
	}
}

func exportedProduct(p *models.Product) *shopifycsv.Product {
	exported := &shopifycsv.Product{
		Handle: p.Handle, Title: p.Title, DescriptionHTML: p.DescriptionHTML, Vendor: p.Vendor, Type: p.ProductType, Tags: p.Tags,
		Status: p.Status, SEOTitle: p.SEOTitle, SEODescription: p.SEODescription,
	}
	for _, image := range p.Images {
		exported.Images = append(exported.Images, shopifycsv.Image{URL: image.URL, AltText: models.Or(image.AltText, "")})
	}
	for v := range p.LiveVariants() {
		variant := shopifycsv.Variant{
			OptionValues: v.OptionValues(), SKU: models.Or(v.SKU, ""), Barcode: models.Or(v.Barcode, ""), ImageURL: models.Or(v.ImageURL, ""),
			PriceMinor: int64(v.Price), CompareAtPriceMinor: (*int64)(v.CompareAtPrice), WeightGrams: int64(v.WeightGrams),
			Tracked: v.Tracked, ContinueSelling: v.Backorder, RequiresShipping: v.RequiresShipping, Taxable: v.Taxable,
		}
		if v.Tracked {
			variant.Quantity = int64(*v.StockLevel())
		}
		exported.OptionNames, exported.Variants = v.OptionNames(), append(exported.Variants, variant)
	}
	return exported
}
