package shopifycsv

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"oncecart/models"
)

// Writer writes products in the older spelling of the columns, one at a time.
//
// A product that [Read] could have returned reads back unchanged, but for its
// row numbers. Of other text, Read trims the ends, turns CRLF into LF and puts
// handles in lower case.
type Writer struct {
	csv      *csv.Writer
	currency models.Currency
}

type record [columnCount]string

// NewWriter writes the header, after the byte-order mark by which Excel knows
// UTF-8. Call Flush after the last product.
func NewWriter(w io.Writer, currency models.Currency) (*Writer, error) {
	var header record
	for column := range columnCount {
		header[column] = column.String()
	}
	header[0] = "\ufeff" + header[0]
	writer := &Writer{csv: csv.NewWriter(w), currency: currency}
	return writer, writer.csv.Write(header[:])
}

// Write writes a product's rows. The catalogue's limits keep it within what the format can hold.
func (w *Writer) Write(product *Product) error {
	for i := range max(1, len(product.Variants), len(product.Images)) {
		row := record{ColumnHandle: EscapeFormula(product.Handle)}
		if i == 0 {
			row.setProduct(product)
		}
		if i < len(product.Variants) {
			row.setVariant(&product.Variants[i], w.currency.Digits)
		}
		if i < len(product.Images) {
			row[ColumnImageURL] = EscapeFormula(product.Images[i].URL)
			row[ColumnImageAltText] = EscapeFormula(product.Images[i].AltText)
			row[ColumnImagePosition] = strconv.Itoa(i + 1)
		}
		if err := w.csv.Write(row[:]); err != nil {
			return err
		}
	}
	return nil
}

// Flush writes out what is buffered.
func (w *Writer) Flush() error {
	w.csv.Flush()
	return w.csv.Error()
}

func (r *record) setProduct(product *Product) {
	r[ColumnTitle] = EscapeFormula(product.Title)
	r[ColumnDescription] = EscapeFormula(product.DescriptionHTML)
	r[ColumnVendor] = EscapeFormula(product.Vendor)
	r[ColumnType] = EscapeFormula(product.Type)
	r[ColumnTags] = EscapeFormula(strings.Join(product.Tags, ", "))
	r[ColumnSEOTitle] = EscapeFormula(product.SEOTitle)
	r[ColumnSEODescription] = EscapeFormula(product.SEODescription)
	r[ColumnPublished] = formatFlag(product.Status == models.ProductStatusActive)
	r[ColumnStatus] = strings.ToLower(string(product.Status))
	r[ColumnOption1Name] = models.TitleOption
	for i, name := range product.OptionNames {
		r[optionNameColumns[i]] = EscapeFormula(name)
	}
}

func (r *record) setVariant(variant *Variant, decimals int) {
	r[ColumnOption1Value] = models.DefaultVariantTitle
	for i, value := range variant.OptionValues {
		r[optionValueColumns[i]] = EscapeFormula(value)
	}
	r[ColumnSKU] = EscapeCode(variant.SKU)
	r[ColumnBarcode] = EscapeCode(variant.Barcode)
	r[ColumnPrice] = string(models.FormatDecimal(variant.PriceMinor, decimals))
	if variant.CompareAtPriceMinor != nil {
		r[ColumnCompareAtPrice] = string(models.FormatDecimal(*variant.CompareAtPriceMinor, decimals))
	}
	r[ColumnWeight] = strconv.FormatInt(variant.WeightGrams, 10)
	r[ColumnQuantity] = strconv.FormatInt(variant.Quantity, 10)
	r[ColumnVariantImageURL] = EscapeFormula(variant.ImageURL)
	r[ColumnRequiresShipping] = formatFlag(variant.RequiresShipping)
	r[ColumnTaxable] = formatFlag(variant.Taxable)
	if variant.Tracked {
		r[ColumnTracker] = "shopify"
	}
	r[ColumnContinueSelling] = "deny"
	if variant.ContinueSelling {
		r[ColumnContinueSelling] = "continue"
	}
}

func formatFlag(flag bool) string { return strings.ToUpper(strconv.FormatBool(flag)) }
