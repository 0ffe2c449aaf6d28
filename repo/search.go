package repo

import (
	"slices"

	"github.com/jackc/pgx/v5"

	"oncecart/internal/db"
	"oncecart/internal/search"
	"oncecart/models"
)

// The facets of a product's document.
const (
	tagFacet    = "tag"
	vendorFacet = "vendor"
	typeFacet   = "type"
)

const (
	insertSearchWords = `INSERT INTO search_words SELECT given FROM unnest($1::text[]) AS given
		WHERE NOT EXISTS (SELECT FROM search_words WHERE word = given)`

	selectKnownWords = `SELECT typed, completions, CASE WHEN completions = '{}' THEN
			ARRAY(SELECT word FROM search_words WHERE typo_keys(word) && typo_keys(typed COLLATE "C") ORDER BY length(word), word LIMIT 64) END
		FROM unnest($1::text[]) AS typed, LATERAL (SELECT ARRAY(
			SELECT DISTINCT word FROM search_words WHERE word >= typed AND word < typed || U&'\+10FFFF' ORDER BY word LIMIT $2
		) AS completions OFFSET 0) AS completed`
)

// documentOf is what a product is found by.
func documentOf(product *models.Product) *search.Document {
	document := search.NewDocument(product.Title)
	document.AddFacet(tagFacet, product.Tags...)
	document.AddFacet(vendorFacet, product.Vendor)
	document.AddFacet(typeFacet, product.ProductType)
	document.AddText(product.Vendor, product.ProductType, product.Description)
	document.AddText(product.Tags...)
	for variant := range product.LiveVariants() {
		document.AddText(models.Or(variant.SKU, ""), models.Or(variant.Barcode, ""))
		document.AddText(variant.OptionValues()...)
	}
	return document
}

// readKnownWords fills the map, at the next flush, with the products' words that complete or correct those searched for.
func readKnownWords(tx *db.Tx, words []string) map[string]search.Known {
	slices.Sort(words)
	known := map[string]search.Known{}
	tx.Queue(selectKnownWords, slices.Compact(words), search.MaxCompletions+1).Query(func(rows pgx.Rows) error {
		var typed string
		var found search.Known
		_, err := pgx.ForEachRow(rows, []any{&typed, &found.Completions, &found.Similar}, func() error {
			known[typed] = found
			return nil
		})
		return err
	})
	return known
}
