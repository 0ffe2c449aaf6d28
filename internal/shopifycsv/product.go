// Package shopifycsv reads and writes Shopify's product CSV.
//
// [Read] accepts both spellings of the columns and files as spreadsheets save
// them. What it cannot read with certainty it refuses, by row and column.
// [Writer] writes files that read back unchanged.
package shopifycsv

// Limits that Read enforces. Lengths count characters.
const (
	maxTextLength        = 255
	maxLongTextLength    = 2048 // URLs, alt text and SEO descriptions
	maxDescriptionLength = 100_000
	maxOptions           = 3
	maxTags              = 250
	maxImages            = 250
	maxVariants          = 2048
	maxPriceMinor        = 1_000_000_000_000_000
	maxCount             = 1<<31 - 1 // quantities, grams and image positions
)

// Currency is the shop's currency. The file itself names none.
type Currency struct {
	Code     string // ISO 4217, such as "USD"
	Decimals int    // 2 for USD, 0 for JPY, 3 for JOD
}

// Status says whether a product is on sale.
type Status string

// A product is Active unless its Status cell says otherwise. One that is
// active but not published is a Draft.
const (
	Draft    Status = "draft"
	Active   Status = "active"
	Archived Status = "archived"
)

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
	Tags            []string // distinct, whatever their case
	Status          Status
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
	OptionValues        []string // one per option name; distinct within the product, whatever their case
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
