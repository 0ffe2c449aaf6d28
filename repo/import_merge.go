package repo

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	csv "oncecart/internal/shopifycsv"
	"oncecart/models"
)

// What an import notes.
const (
	noteStockKept   = "variants whose stock differs from the file's and was kept (--reset-stock sets it)"
	noteNotListed   = "variants that the file leaves out, which were kept"
	noteArchived    = "variants archived because the file gives their product other options"
	noteNegative    = "negative quantities loaded as 0, since back-orders are off"
	noteOwedOnOrder = "variants that keep back-orders on, since units are owed"
)

// importer holds the state of one import.
type importer struct {
	file    *csv.File
	options ImportOptions
	report  *ImportReport
	invalid csv.InvalidFileError
}

func (im *importer) fail(row int, column csv.Column, format string, args ...any) {
	im.invalid.Add(csv.Problem{Row: row, Column: im.file.Heading(column), Message: fmt.Sprintf(format, args...)})
}

// merge works out what one of the file's products changes. stored is nil if it is new.
func (im *importer) merge(given *csv.Product, stored *models.Product, now time.Time, changes *importChanges) {
	if stored == nil {
		for _, column := range []csv.Column{csv.ColumnTitle, csv.ColumnPrice} {
			if !im.file.Has(column) {
				im.fail(given.Row, column, "the file lacks this column, which the new product %q needs; add it, or correct the handle", given.Handle)
				return
			}
		}
		product := models.NewProduct(now)
		im.apply(given, product)
		changes.created = append(changes.created, product)
		im.report.Products.Created++
		im.report.Variants.Created += len(product.AllVariants)
		return
	}

	revision := stored.Revise()
	listed, reset := im.apply(given, stored)
	variants, changed := revision.Finish()
	im.report.Variants.Created += len(variants.Added)
	for _, variant := range listed {
		if slices.Contains(variants.Edited, variant) {
			im.report.Variants.Updated++
		} else if variant.ID != 0 {
			im.report.Variants.Unchanged++
		}
	}
	if !changed {
		im.report.Products.Unchanged++
		return
	}
	im.report.Products.Updated++
	stored.UpdatedAt = now
	changes.updated, changes.added = append(changes.updated, stored), append(changes.added, variants.Added...)
	for _, variant := range slices.Concat(variants.Edited, variants.Affected) {
		changes.staged = append(changes.staged, &stagedVariant{VariantRow: *variant, ResetsStock: slices.Contains(reset, variant)})
	}
}

// column is the value if the file has one of the columns, and otherwise nil, which leaves a field as it is.
func column[T any](file *csv.File, value T, columns ...csv.Column) *T {
	if file.Has(columns...) {
		return &value
	}
	return nil
}

// apply edits a product to match the file. It returns the variants that the file lists, and those of them whose stock it sets.
func (im *importer) apply(given *csv.Product, product *models.Product) (listed, reset []*models.VariantRow) {
	if err := editProduct(product, productEditOf(im.file, given)); err != nil {
		im.fail(given.Row, csv.ColumnDescription, "is longer than %d characters once it is written as safe HTML; shorten it", models.MaxDescription)
	}
	listed = match(given, product)
	if i := slices.Index(listed, nil); i >= 0 && len(product.AllVariants) > 0 && !im.file.HasOptions() {
		im.fail(given.Variants[i].Row, csv.ColumnOption1Value,
			"the file lacks this column, and the row has no SKU of a variant of %q; add the column, or give such a SKU", given.Handle)
		return nil, nil
	}
	for i, row := range given.Variants {
		if listed[i] == nil {
			if !im.file.Has(csv.ColumnPrice) {
				im.fail(row.Row, csv.ColumnPrice, "the file lacks this column, which a new variant of %q needs; add it, or correct the options", given.Handle)
			}
			listed[i] = models.NewVariant()
			product.AddVariant(listed[i])
		}
		if im.applyVariant(given.OptionNames, row, listed[i]) {
			reset = append(reset, listed[i])
		}
	}
	if len(listed) > 0 {
		im.settleUnlisted(product, listed)
	}
	if err := product.SettleVariants(); err != nil {
		im.fail(given.Row, csv.ColumnOption1Value, "does not fit the variants that %q has in the shop. %v", given.Handle, err)
	}
	return listed, reset
}

func productEditOf(file *csv.File, given *csv.Product) models.ProductEdit {
	edit := models.ProductEdit{
		ContentEdit: models.ContentEdit{
			Handle:          &given.Handle,
			Title:           column(file, given.Title, csv.ColumnTitle),
			DescriptionHTML: column(file, given.DescriptionHTML, csv.ColumnDescription),
			SEOTitle:        column(file, given.SEOTitle, csv.ColumnSEOTitle),
			SEODescription:  column(file, given.SEODescription, csv.ColumnSEODescription),
			Status:          column(file, given.Status, csv.ColumnStatus, csv.ColumnPublished),
		},
		Vendor:      column(file, given.Vendor, csv.ColumnVendor),
		ProductType: column(file, given.Type, csv.ColumnType),
	}
	if file.Has(csv.ColumnTags) {
		edit.Tags = append([]string{}, given.Tags...)
	}
	if file.Has(csv.ColumnImageURL) {
		edit.Images = make([]models.Image, len(given.Images))
		for i, image := range given.Images {
			edit.Images[i] = models.Image{URL: image.URL, AltText: &image.AltText}
		}
	}
	return edit
}

// match finds the stored variant for each of a product's rows, or nil: the one with its option values, else the
// one with its SKU, else the only one. Of several, a live one comes first.
func match(given *csv.Product, product *models.Product) []*models.VariantRow {
	matches := make([]*models.VariantRow, len(given.Variants))
	if len(product.AllVariants) == 0 {
		return matches
	}
	taken := map[*models.VariantRow]bool{}
	pair := func(rowKey func(csv.Variant) string, storedKey func(*models.VariantRow) string) {
		free := map[string]*models.VariantRow{}
		for _, variant := range product.AllVariants {
			if key := storedKey(variant); key != "" && !taken[variant] && (free[key] == nil || free[key].Archived) {
				free[key] = variant
			}
		}
		for i, row := range given.Variants {
			if variant := free[rowKey(row)]; matches[i] == nil && variant != nil && !taken[variant] {
				matches[i], taken[variant] = variant, true
			}
		}
	}
	pair(func(row csv.Variant) string { return models.OptionKey(row.OptionValues) },
		func(variant *models.VariantRow) string { return models.OptionKey(variant.OptionValues()) })
	pair(func(row csv.Variant) string { return row.SKU }, func(variant *models.VariantRow) string { return models.Or(variant.SKU, "") })

	live := slices.Collect(product.LiveVariants())
	if len(matches) == 1 && matches[0] == nil && len(given.OptionNames) == 0 && len(live) == 1 {
		matches[0] = live[0]
	}
	return matches
}

// applyVariant sets the fields whose columns the file has, and reports whether the stock is one of them.
func (im *importer) applyVariant(optionNames []string, row csv.Variant, v *models.VariantRow) (setsStock bool) {
	file, wasTracked := im.file, v.Tracked
	if file.HasOptions() {
		v.SetOptionValues(optionNames, row.OptionValues)
	}
	v.Archived = false
	v.SKU = models.Or(column(file, models.OptionalText(&row.SKU), csv.ColumnSKU), v.SKU)
	v.Barcode = models.Or(column(file, models.OptionalText(&row.Barcode), csv.ColumnBarcode), v.Barcode)
	v.ImageURL = models.Or(column(file, models.OptionalText(&row.ImageURL), csv.ColumnVariantImageURL), v.ImageURL)
	v.Price = models.Or(column(file, models.Money(row.PriceMinor), csv.ColumnPrice), v.Price)
	v.CompareAtPrice = models.Or(column(file, (*models.Money)(row.CompareAtPriceMinor), csv.ColumnCompareAtPrice), v.CompareAtPrice)
	v.WeightGrams = models.Or(column(file, int32(row.WeightGrams), csv.ColumnWeight), v.WeightGrams)
	v.RequiresShipping = models.Or(column(file, row.RequiresShipping, csv.ColumnRequiresShipping), v.RequiresShipping)
	v.Taxable = models.Or(column(file, row.Taxable, csv.ColumnTaxable), v.Taxable)
	v.Tracked = models.Or(column(file, row.Tracked, csv.ColumnTracker), v.Tracked)
	v.Backorder = models.Or(column(file, row.ContinueSelling, csv.ColumnContinueSelling), v.Backorder)

	if v.Tracked && file.Has(csv.ColumnQuantity) {
		quantity := row.Quantity
		if quantity < 0 && !v.Backorder {
			quantity = 0
			im.report.Notes[noteNegative]++
		}
		// Stock that was not tracked has no sales to undo.
		if setsStock = im.options.ResetStock || !wasTracked; setsStock {
			v.Stock = quantity
		} else if v.Stock != quantity {
			im.report.Notes[noteStockKept]++
		}
	}
	if v.Stock < 0 && !v.Backorder {
		v.Backorder = true
		im.report.Notes[noteOwedOnOrder]++
	}
	return setsStock
}

// settleUnlisted keeps the variants that the file leaves out, unless they no longer have their product's options.
// If it leaves out none, it also gives their order. A file with no options, such as a price list, archives and moves none.
func (im *importer) settleUnlisted(product *models.Product, listed []*models.VariantRow) {
	complete := im.file.HasOptions()
	for variant := range product.LiveVariants() {
		if slices.Contains(listed, variant) {
			continue
		}
		switch {
		case !im.file.HasOptions():
			im.report.Notes[noteNotListed]++
		case slices.EqualFunc(variant.OptionNames(), listed[0].OptionNames(), strings.EqualFold) && len(variant.Options) > 0:
			variant.SetOptionValues(listed[0].OptionNames(), variant.OptionValues())
			complete = false
			im.report.Notes[noteNotListed]++
		default:
			variant.Archived = true
			im.report.Notes[noteArchived]++
		}
	}
	inOrder := slices.IsSortedFunc(listed, func(a, b *models.VariantRow) int { return cmp.Compare(a.Position, b.Position) })
	if complete && !inOrder {
		for i, variant := range listed {
			variant.Position = int32(i + 1)
		}
	}
}
