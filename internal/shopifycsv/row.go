package shopifycsv

import (
	"cmp"
	"slices"
	"strings"

	"oncecart/models"
)

// partialProduct gathers a product's rows. In a sorted sheet they come in any
// order, so checks across rows wait for the end of the file.
type partialProduct struct {
	*Product
	tags           string
	published      string
	optionNames    [models.MaxOptions]string
	imagePositions []int64 // parallel to Images
}

var (
	variantDataColumns = []Column{
		ColumnOption1Value, ColumnOption2Value, ColumnOption3Value, ColumnSKU, ColumnBarcode,
		ColumnPrice, ColumnCompareAtPrice, ColumnWeight, ColumnQuantity, ColumnVariantImageURL,
	}
	variantFlagColumns = []Column{ColumnTracker, ColumnContinueSelling, ColumnRequiresShipping, ColumnTaxable}
)

func (p *parser) productOfRow() *partialProduct {
	handle := p.handle()
	if handle == "" {
		return nil
	}
	product := p.byHandle[handle]
	if product == nil {
		product = &partialProduct{Product: &Product{Row: p.sheet.row, Handle: handle}}
		p.byHandle[handle] = product
		p.partials = append(p.partials, product)
	}
	return product
}

func (p *parser) readProductCells(product *partialProduct) {
	setText := func(field *string, column Column, maxLength int) {
		setOnce(p, field, column, p.text(column, maxLength))
	}
	setText(&product.Title, ColumnTitle, models.MaxName)
	setText(&product.DescriptionHTML, ColumnDescription, models.MaxDescription)
	setText(&product.Vendor, ColumnVendor, models.MaxName)
	setText(&product.Type, ColumnType, models.MaxName)
	setText(&product.SEOTitle, ColumnSEOTitle, models.MaxName)
	setText(&product.SEODescription, ColumnSEODescription, models.MaxLongText)
	for i, column := range optionNameColumns {
		setText(&product.optionNames[i], column, models.MaxName)
	}
	setOnce(p, &product.Status, ColumnStatus, choose(p, ColumnStatus, statuses, ""))
	if p.filled(ColumnPublished) {
		setOnce(p, &product.published, ColumnPublished, formatFlag(choose(p, ColumnPublished, flags, true)))
	}
	setText(&product.tags, ColumnTags, models.MaxDescription)
	if product.Tags == nil && p.filled(ColumnTags) {
		product.Tags = p.splitTags(product.tags)
	}
}

// setOnce lets later rows leave a product's cell blank or repeat it. Another
// value most likely means that two products share a handle.
func setOnce[T ~string](p *parser, field *T, column Column, value T) {
	if *field == "" {
		*field = value
	} else if value != "" && value != *field {
		p.fail(column, "%s differs from %s on an earlier row with this handle; leave it blank, or give this product its own handle",
			quote(string(value)), quote(string(*field)))
	}
}

func (p *parser) readImageCells(product *partialProduct) {
	image := Image{URL: p.url(ColumnImageURL), AltText: p.text(ColumnImageAltText, models.MaxLongText)}
	if image.URL == "" {
		if image.AltText != "" {
			p.skipped.altTextsWithNoImage++
		}
		return
	}
	position := int64(maxCount + 1) // images with no position go last
	if p.filled(ColumnImagePosition) {
		position = p.number(ColumnImagePosition)
	}
	if i := slices.IndexFunc(product.Images, func(other Image) bool { return other.URL == image.URL }); i >= 0 {
		product.Images[i].AltText = cmp.Or(product.Images[i].AltText, image.AltText)
		p.skipped.repeatedImages++
		return
	}
	if len(product.Images) == models.MaxImages {
		p.fail(ColumnImageURL, "%s has more than %d images; remove some", quote(product.Handle), models.MaxImages)
		return
	}
	at, _ := slices.BinarySearch(product.imagePositions, position+1)
	product.imagePositions = slices.Insert(product.imagePositions, at, position)
	product.Images = slices.Insert(product.Images, at, image)
}

func (p *parser) readVariantCells(product *partialProduct) {
	// Flags are often filled down the whole sheet, through rows that only add an image.
	onlyAddsImage := p.filled(ColumnImageURL) && !p.filled(ColumnTitle)
	if !p.filled(variantDataColumns...) && (onlyAddsImage || !p.filled(variantFlagColumns...)) {
		return
	}
	variant := Variant{
		Row:              p.sheet.row,
		OptionValues:     make([]string, models.MaxOptions),
		SKU:              p.code(ColumnSKU),
		Barcode:          p.code(ColumnBarcode),
		PriceMinor:       p.number(ColumnPrice),
		WeightGrams:      p.number(ColumnWeight),
		Quantity:         p.number(ColumnQuantity),
		ImageURL:         p.url(ColumnVariantImageURL),
		Tracked:          choose(p, ColumnTracker, trackers, false),
		ContinueSelling:  choose(p, ColumnContinueSelling, policies, false),
		RequiresShipping: choose(p, ColumnRequiresShipping, flags, true),
		Taxable:          choose(p, ColumnTaxable, flags, true),
	}
	for i, column := range optionValueColumns {
		variant.OptionValues[i] = p.text(column, models.MaxName)
	}
	if p.filled(ColumnCompareAtPrice) {
		variant.CompareAtPriceMinor = new(p.number(ColumnCompareAtPrice))
	}
	if p.file.Has(ColumnPrice) && !p.filled(ColumnPrice) {
		p.fail(ColumnPrice, "is blank; write the price, or 0 if the variant is free")
	}
	if variant.Quantity != 0 && !variant.Tracked {
		p.skipped.untrackedQuantities++
	}
	product.Variants = append(product.Variants, variant)
}

func (p *parser) filled(columns ...Column) bool {
	return slices.ContainsFunc(columns, func(c Column) bool { return p.cells[c] != "" })
}

func (p *parser) splitTags(list string) []string {
	var tags []string
	for tag := range strings.SplitSeq(list, ",") {
		tag = models.Trim(tag)
		switch {
		case tag == "" || slices.ContainsFunc(tags, func(other string) bool { return strings.EqualFold(other, tag) }):
			continue
		case len(tags) == models.MaxTags:
			p.fail(ColumnTags, "has more than %d tags; remove some", models.MaxTags)
			return tags
		case tooLong(tag, models.MaxName):
			p.fail(ColumnTags, "the tag %s is longer than %d characters; shorten it, or put commas between tags", quote(tag), models.MaxName)
		}
		tags = append(tags, tag)
	}
	return tags
}
