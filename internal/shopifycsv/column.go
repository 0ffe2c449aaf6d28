package shopifycsv

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"oncecart/models"
)

// Column is a column that the package knows, under either spelling.
type Column int

// The columns, in the order in which they are written.
const (
	ColumnHandle Column = iota
	ColumnTitle
	ColumnDescription
	ColumnVendor
	ColumnType
	ColumnTags
	ColumnPublished
	ColumnOption1Name
	ColumnOption1Value
	ColumnOption2Name
	ColumnOption2Value
	ColumnOption3Name
	ColumnOption3Value
	ColumnSKU
	ColumnWeight
	ColumnTracker
	ColumnQuantity
	ColumnContinueSelling
	ColumnPrice
	ColumnCompareAtPrice
	ColumnRequiresShipping
	ColumnTaxable
	ColumnBarcode
	ColumnImageURL
	ColumnImagePosition
	ColumnImageAltText
	ColumnSEOTitle
	ColumnSEODescription
	ColumnVariantImageURL
	ColumnStatus
	columnCount
)

// spellings holds each column's older name, then any newer ones.
var spellings = [columnCount][]string{
	ColumnHandle:           {"Handle", "URL handle"},
	ColumnTitle:            {"Title"},
	ColumnDescription:      {"Body (HTML)", "Description"},
	ColumnVendor:           {"Vendor"},
	ColumnType:             {"Type"},
	ColumnTags:             {"Tags"},
	ColumnPublished:        {"Published", "Published on online store"},
	ColumnOption1Name:      {"Option1 Name"},
	ColumnOption1Value:     {"Option1 Value"},
	ColumnOption2Name:      {"Option2 Name"},
	ColumnOption2Value:     {"Option2 Value"},
	ColumnOption3Name:      {"Option3 Name"},
	ColumnOption3Value:     {"Option3 Value"},
	ColumnSKU:              {"Variant SKU", "SKU"},
	ColumnWeight:           {"Variant Grams", "Weight value (grams)"},
	ColumnTracker:          {"Variant Inventory Tracker", "Inventory tracker"},
	ColumnQuantity:         {"Variant Inventory Qty", "Inventory quantity"},
	ColumnContinueSelling:  {"Variant Inventory Policy", "Continue selling when out of stock"},
	ColumnPrice:            {"Variant Price", "Price"},
	ColumnCompareAtPrice:   {"Variant Compare At Price", "Compare-at price"},
	ColumnRequiresShipping: {"Variant Requires Shipping", "Requires shipping"},
	ColumnTaxable:          {"Variant Taxable", "Charge tax"},
	ColumnBarcode:          {"Variant Barcode", "Barcode"},
	ColumnImageURL:         {"Image Src", "Product image URL"},
	ColumnImagePosition:    {"Image Position"},
	ColumnImageAltText:     {"Image Alt Text"},
	ColumnSEOTitle:         {"SEO Title"},
	ColumnSEODescription:   {"SEO Description"},
	ColumnVariantImageURL:  {"Variant Image", "Variant image URL"},
	ColumnStatus:           {"Status"},
}

var (
	optionNameColumns  = [models.MaxOptions]Column{ColumnOption1Name, ColumnOption2Name, ColumnOption3Name}
	optionValueColumns = [models.MaxOptions]Column{ColumnOption1Value, ColumnOption2Value, ColumnOption3Value}
)

// String returns the column's older name.
func (c Column) String() string { return spellings[c][0] }

var columnsByKey = func() map[string]Column {
	columns := map[string]Column{}
	for column, names := range spellings {
		for _, name := range names {
			columns[headingKey(name)] = Column(column)
		}
	}
	return columns
}()

func columnNamed(heading string) (Column, bool) {
	column, known := columnsByKey[headingKey(heading)]
	return column, known
}

// headingKey drops what people vary in a heading: case, width, spaces and punctuation.
func headingKey(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, width.Fold.String(heading))
}
