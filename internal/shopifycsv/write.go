package shopifycsv

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Writer writes products in the older spelling of the columns, one at a time.
//
// A product that [Read] could have returned reads back unchanged, but for its
// row numbers. Of other text, Read trims the ends, turns CRLF into LF and puts
// handles in lower case.
type Writer struct {
	csv      *csv.Writer
	currency Currency
}

type record [columnCount]string

// NewWriter writes the header, after the byte-order mark by which Excel knows
// UTF-8. Call Flush after the last product.
func NewWriter(w io.Writer, currency Currency) (*Writer, error) {
	var header record
	for column := range columnCount {
		header[column] = column.String()
	}
	header[0] = "\ufeff" + header[0]
	writer := &Writer{csv: csv.NewWriter(w), currency: currency}
	return writer, writer.csv.Write(header[:])
}

// Write writes a product's rows. It refuses what the format cannot hold: a
// comma within a tag, or more than three options.
func (w *Writer) Write(product *Product) error {
	if len(product.OptionNames) > maxOptions {
		return fmt.Errorf("product %q has more than %d options", product.Handle, maxOptions)
	}
	for _, tag := range product.Tags {
		if strings.Contains(tag, ",") {
			return fmt.Errorf("product %q has a comma in its tag %q", product.Handle, tag)
		}
	}
	for i := range max(1, len(product.Variants), len(product.Images)) {
		row := record{ColumnHandle: EscapeFormula(product.Handle)}
		if i == 0 {
			row.setProduct(product)
		}
		if i < len(product.Variants) {
			row.setVariant(&product.Variants[i], w.currency.Decimals)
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
	r[ColumnPublished] = formatFlag(product.Status == Active)
	r[ColumnStatus] = string(product.Status)
	r[ColumnOption1Name] = placeholderOptionName
	for i, name := range product.OptionNames {
		r[optionNameColumns[i]] = EscapeFormula(name)
	}
}

func (r *record) setVariant(variant *Variant, decimals int) {
	r[ColumnOption1Value] = placeholderOptionValue
	for i, value := range variant.OptionValues {
		r[optionValueColumns[i]] = EscapeFormula(value)
	}
	r[ColumnSKU] = EscapeCode(variant.SKU)
	r[ColumnBarcode] = EscapeCode(variant.Barcode)
	r[ColumnPrice] = formatMinor(variant.PriceMinor, decimals)
	if variant.CompareAtPriceMinor != nil {
		r[ColumnCompareAtPrice] = formatMinor(*variant.CompareAtPriceMinor, decimals)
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
