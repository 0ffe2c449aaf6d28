// Package shopifycsv reads and writes Shopify's product CSV.
//
// [Read] accepts both spellings of the columns and files as spreadsheets save
// them. What it cannot read with certainty it refuses, by row and column.
// [Writer] writes files that read back unchanged.
package shopifycsv

import "oncecart/models"

// maxCount bounds quantities, grams and image positions. The other limits are the catalogue's.
const maxCount = models.MaxStock

// Product is all the rows that share a handle. A field whose cell is blank or
// whose column is absent has its zero value unless noted; [File.Has] tells
// the two apart.
type Product struct {
	Row             int    // the spreadsheet row that first names the handle
	Handle          string // lower case, unique in the file
	Title           string // empty only if the file has no Title column
	DescriptionHTML string // as in the file: not sanitised
	Vendor          string
	Type            string
	Tags            []string             // distinct, whatever their case
	Status          models.ProductStatus // active if blank, and a draft if active but not published
	SEOTitle        string
	SEODescription  string
	OptionNames     []string  // at most 3; none for Shopify's "Default Title"
	Images          []Image   // in position order, with distinct URLs
	Variants        []Variant // in file order; at least one if the file has a price column
}

// Image is a picture of a product, by http or https URL.
type Image struct {
	URL     string
	AltText string
}

// Variant is one thing that can be bought.
type Variant struct {
	Row                 int
	OptionValues        []string // one per option name; distinct within the product, unless the file has no options and SKUs tell its rows apart
	SKU                 string   // may be blank or repeat, as in Shopify
	Barcode             string
	PriceMinor          int64
	CompareAtPriceMinor *int64 // nil if blank
	WeightGrams         int64
	Quantity            int64  // negative if oversold
	ImageURL            string // need not be among the product's images
	Tracked             bool
	ContinueSelling     bool // when out of stock
	RequiresShipping    bool // true if blank
	Taxable             bool // true if blank
}
