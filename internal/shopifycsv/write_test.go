package shopifycsv

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"oncecart/models"
)

func write(t require.TestingT, products []*Product, currency models.Currency) []byte {
	var text bytes.Buffer
	writer, err := NewWriter(&text, currency)
	require.NoError(t, err)
	for _, product := range products {
		require.NoError(t, writer.Write(product))
	}
	require.NoError(t, writer.Flush())
	return text.Bytes()
}

func requireRoundTrip(t require.TestingT, products []*Product, currency models.Currency) {
	file, err := Read(bytes.NewReader(write(t, products, currency)), currency)
	require.NoError(t, err)
	require.Equal(t, withoutRows(products), withoutRows(file.Products))
}

func TestWrittenProductsReadBackUnchanged(t *testing.T) {
	catalogues := rapid.SliceOfNDistinct(rapid.Custom(drawProduct), 1, 4, func(p *Product) string { return p.Handle })
	for seed := range 300 {
		for _, currency := range []models.Currency{usd, jpy, jod} {
			requireRoundTrip(t, catalogues.Example(seed), currency)
		}
	}
}

var (
	// The characters that CSV, spreadsheets or the reader treat specially.
	anyText    = rapid.Map(rapid.StringOfN(rapid.RuneFrom([]rune("aE01é茶=+-@＝'\",;.|\t\n ")), 0, 8, -1), models.Trim)
	filledText = anyText.Filter(func(text string) bool { return text != "" })
	anyTag     = filledText.Filter(func(text string) bool { return !strings.Contains(text, ",") })
	anyURL     = rapid.StringMatching(`https?://example\.com/[a-z,;]{1,6}`)
	anyPrice   = rapid.Int64Range(0, int64(models.MaxMoney))
)

func drawProduct(t *rapid.T) *Product {
	product := &Product{
		Handle:          rapid.StringMatching(`[a-z0-9茶][a-z0-9茶-]{0,7}`).Draw(t, "handle"),
		Title:           filledText.Draw(t, "title"),
		DescriptionHTML: anyText.Draw(t, "description"),
		Vendor:          anyText.Draw(t, "vendor"),
		Type:            anyText.Draw(t, "type"),
		Status:          rapid.SampledFrom([]models.ProductStatus{models.ProductStatusDraft, models.ProductStatusActive, models.ProductStatusArchived}).Draw(t, "status"),
		SEOTitle:        anyText.Draw(t, "SEO title"),
		SEODescription:  anyText.Draw(t, "SEO description"),
		Tags:            nilIfEmpty(rapid.SliceOfNDistinct(anyTag, 0, 3, strings.ToLower).Draw(t, "tags")),
		OptionNames:     nilIfEmpty(rapid.SliceOfNDistinct(filledText, 0, models.MaxOptions, strings.ToLower).Draw(t, "options")),
	}
	for _, url := range rapid.SliceOfNDistinct(anyURL, 0, 4, rapid.ID).Draw(t, "images") {
		product.Images = append(product.Images, Image{url, anyText.Draw(t, "alt text")})
	}
	options := len(product.OptionNames)
	for _, values := range rapid.SliceOfNDistinct(rapid.SliceOfN(filledText, options, options), 1, 1+options, models.OptionKey).Draw(t, "variants") {
		product.Variants = append(product.Variants, drawVariant(t, nilIfEmpty(values)))
	}
	return product
}

func drawVariant(t *rapid.T, optionValues []string) Variant {
	return Variant{
		OptionValues:        optionValues,
		SKU:                 anyText.Draw(t, "SKU"),
		Barcode:             anyText.Draw(t, "barcode"),
		PriceMinor:          anyPrice.Draw(t, "price"),
		CompareAtPriceMinor: rapid.Ptr(anyPrice, true).Draw(t, "compare-at price"),
		WeightGrams:         rapid.Int64Range(0, maxCount).Draw(t, "weight"),
		Quantity:            rapid.Int64Range(-maxCount, maxCount).Draw(t, "quantity"),
		ImageURL:            rapid.OneOf(rapid.Just(""), anyURL).Draw(t, "image"),
		Tracked:             rapid.Bool().Draw(t, "tracked"),
		ContinueSelling:     rapid.Bool().Draw(t, "continue selling"),
		RequiresShipping:    rapid.Bool().Draw(t, "requires shipping"),
		Taxable:             rapid.Bool().Draw(t, "taxable"),
	}
}

func nilIfEmpty(values []string) []string { return append([]string(nil), values...) }

func TestWriteKeepsFormulasAndCodesAsText(t *testing.T) {
	text := write(t, []*Product{{
		Handle: "mug", Title: "=1+1", Tags: []string{"@home"}, Status: models.ProductStatusActive,
		Variants: []Variant{{SKU: "-A", Barcode: "007", Quantity: -2, PriceMinor: 5}},
	}}, usd)
	_, row, _ := strings.Cut(string(text), "\n")
	require.Equal(t, "mug,'=1+1,,,,'@home,TRUE,Title,Default Title,,,,,'-A,0,,-2,deny,0.05,,FALSE,FALSE,'007,,,,,,,active\n", row)
}

func TestEscapeFormula(t *testing.T) {
	for text, want := range map[string]string{
		"": "", "Mug": "Mug", "'Tis": "'Tis", "a=b": "a=b",
		"=A1": "'=A1", "+44 20": "'+44 20", "\t=A1": "'\t=A1", "'=A1": "''=A1", "#N/A": "'#N/A", "#1": "#1",
	} {
		require.Equal(t, want, EscapeFormula(text))
	}
}
