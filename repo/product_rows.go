package repo

import (
	"context"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/uptrace/bun"

	"oncecart/internal/db"
	"oncecart/internal/richtext"
	"oncecart/internal/search"
	"oncecart/models"
)

// productRow is a product with the columns by which it is sorted and found.
type productRow struct {
	bun.BaseModel `bun:"products"`
	models.Product
	TitleKey string
	MinPrice models.Money
	InStock  bool
	Terms    string
}

// indexProducts works out the products' rows, and queues the words that search has yet to learn.
func indexProducts(tx *db.Tx, products ...*models.Product) []*productRow {
	rows, words := make([]*productRow, len(products)), map[string]bool{}
	for i, product := range products {
		document := documentOf(product)
		rows[i] = &productRow{Product: *product, TitleKey: search.SortKey(product.Title), MinPrice: product.PriceRange().Min, Terms: document.Vector()}
		for variant := range product.LiveVariants() {
			rows[i].InStock = rows[i].InStock || variant.CanSell(1)
		}
		for _, word := range document.Words {
			words[word] = true
		}
	}
	if len(words) > 0 {
		tx.Queue(insertSearchWords, slices.Collect(maps.Keys(words)))
	}
	return rows
}

// insertProducts stores new products with their variants, and gives them their ids.
func insertProducts(ctx context.Context, tx *db.Tx, products ...*models.Product) error {
	ids, err := takeIDs(ctx, tx, "products_id_seq", len(products))
	if err != nil {
		return err
	}
	var variants []*models.VariantRow
	for i, product := range products {
		product.ID = ids[i]
		for _, variant := range product.AllVariants {
			variant.ProductID = product.ID
		}
		variants = append(variants, product.AllVariants...)
	}
	if err := db.Copy(ctx, tx, "products", indexProducts(tx, products...)); err != nil {
		return err
	}
	return insertVariants(ctx, tx, variants...)
}

// insertVariants stores new variants with their opening stock, and gives them their ids.
func insertVariants(ctx context.Context, tx *db.Tx, variants ...*models.VariantRow) error {
	ids, err := takeIDs(ctx, tx, "variants_id_seq", len(variants))
	if err != nil {
		return err
	}
	var opening []*models.StockMovement
	for i, variant := range variants {
		if variant.ID = ids[i]; variant.Stock != 0 {
			opening = append(opening, &models.StockMovement{VariantID: variant.ID, Delta: variant.Stock, Reason: models.StockInitial})
		}
	}
	if err := db.Copy(ctx, tx, "variants", variants); err != nil {
		return err
	}
	insertStockMovements.Queue(tx, opening...)
	return nil
}

// editContent applies an edit, and keeps the two forms of the description in step.
func editContent(content *models.Content, edit models.ContentEdit) error {
	edit.Apply(content)
	field := "description"
	switch {
	case edit.Description != nil:
		content.Description = models.Tidy(*edit.Description)
		content.DescriptionHTML = richtext.FromText(content.Description)
	case edit.DescriptionHTML != nil && *edit.DescriptionHTML != content.DescriptionHTML:
		field, content.DescriptionHTML = "descriptionHtml", models.Tidy(richtext.Sanitize(*edit.DescriptionHTML))
		content.Description = richtext.ToText(content.DescriptionHTML)
	}
	if utf8.RuneCountInString(content.DescriptionHTML) > models.MaxDescription {
		return models.Refuse(models.ErrorCodeInvalidInput, "%s must have at most %d characters once it is written as safe HTML.", field, models.MaxDescription).At(field)
	}
	return nil
}

func editProduct(product *models.Product, edit models.ProductEdit) error {
	edit.Apply(product)
	return editContent(&product.Content, edit.ContentEdit)
}

// unlessHandleTaken turns a breach of a table's unique handle into a refusal.
func unlessHandleTaken(err error, what string) error {
	if db.Violates(err, what+"s_handle") {
		return models.Refuse(models.ErrorCodeInvalidInput, "Another %s has this handle.", what).At("handle")
	}
	return err
}
