package shopifycsv

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"oncecart/models"
	"oncecart/samples"
)

var (
	usd = models.Currency{Code: "USD", Digits: 2}
	eur = models.Currency{Code: "EUR", Digits: 2}
	jpy = models.Currency{Code: "JPY", Digits: 0}
	jod = models.Currency{Code: "JOD", Digits: 3}
)

func mustRead(t *testing.T, text string) *File {
	t.Helper()
	file, err := Read(strings.NewReader(text), usd)
	require.NoError(t, err)
	return file
}

func mustRefuse(t *testing.T, text string) *InvalidFileError {
	t.Helper()
	_, err := Read(strings.NewReader(text), usd)
	var invalid *InvalidFileError
	require.ErrorAs(t, err, &invalid)
	return invalid
}

func withoutRows(products []*Product) []*Product {
	for _, product := range products {
		product.Row = 0
		for i := range product.Variants {
			product.Variants[i].Row = 0
		}
	}
	return products
}

// repeatRow numbers each copy of a row through its %d.
func repeatRow(format string, count int) string {
	var rows strings.Builder
	for i := range count {
		fmt.Fprintf(&rows, format, i)
	}
	return rows.String()
}

func TestReadBothSpellings(t *testing.T) {
	const rows = `
jug,Milk Jug,"<p>Pours
well</p>",Hill Pottery,Jugs,"kitchen, Gift,gift,",true,Size,Small,JUG-S,226.796185,shopify,-2,continue,12.5,15,true,false,'0123,https://example.com/b.jpg,2,Back,Jug,A jug,https://example.com/s.jpg,active
jug,,,,,,,,Large,,400,,,deny,20,,false,,,,,,,,,
jug,,,,,,,,,,,,,deny,,,,,,https://example.com/a.jpg,1,Front,,,,
`
	want := []*Product{{
		Row: 2, Handle: "jug", Title: "Milk Jug", DescriptionHTML: "<p>Pours\nwell</p>", Vendor: "Hill Pottery", Type: "Jugs",
		Tags: []string{"kitchen", "Gift"}, Status: models.ProductStatusActive, SEOTitle: "Jug", SEODescription: "A jug", OptionNames: []string{"Size"},
		Images: []Image{{"https://example.com/a.jpg", "Front"}, {"https://example.com/b.jpg", "Back"}},
		Variants: []Variant{
			{
				Row: 2, OptionValues: []string{"Small"}, SKU: "JUG-S", Barcode: "0123", PriceMinor: 1250, CompareAtPriceMinor: new(int64(1500)),
				WeightGrams: 227, Quantity: -2, ImageURL: "https://example.com/s.jpg", Tracked: true, ContinueSelling: true, RequiresShipping: true,
			},
			{Row: 3, OptionValues: []string{"Large"}, PriceMinor: 2000, WeightGrams: 400, Taxable: true},
		},
	}}
	for _, header := range []string{
		"Handle,Title,Body (HTML),Vendor,Type,Tags,Published,Option1 Name,Option1 Value,Variant SKU,Variant Grams,Variant Inventory Tracker," +
			"Variant Inventory Qty,Variant Inventory Policy,Variant Price,Variant Compare At Price,Variant Requires Shipping,Variant Taxable," +
			"Variant Barcode,Image Src,Image Position,Image Alt Text,SEO Title,SEO Description,Variant Image,Status",
		"URL handle,Title,Description,Vendor,Type,Tags,Published on online store,Option1 name,Option1 value,SKU,Weight value (grams),Inventory tracker," +
			"Inventory quantity,Continue selling when out of stock,Price,Compare-at price,Requires shipping,Charge tax," +
			"Barcode,Product image URL,Image position,Image alt text,SEO title,SEO description,Variant image URL,Status",
	} {
		file := mustRead(t, header+rows)
		require.Equal(t, want, file.Products)
		require.Empty(t, file.Notes)
	}
}

func TestReadFilesAsPeopleSaveThem(t *testing.T) {
	const header = "Handle,Title,Option1 Name,Option1 Value,Price,Charge tax\n"
	const clean = header + "pot,Café Pot,Size,S,19.90,FALSE\npot,,,L,1200,TRUE\ncup,Cup,Title,Default Title,5,TRUE\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	require.NoError(t, err)
	want := withoutRows(mustRead(t, clean).Products)

	for name, text := range map[string]string{
		"byte-order mark":  "\ufeff" + clean,
		"UTF-16 with tabs": utf16,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"decimal commas":   strings.NewReplacer(",", ";", ".", ",", "1200", "1.200").Replace(clean),
		"sep line":         "sep=|\n" + strings.ReplaceAll(clean, ",", "|"),
		"title":            "Our \"spring\" range; draft\n\n" + clean,
		"blank rows":       strings.ReplaceAll(clean, "\n", "\n,,,,,\n\n"),
		"stray spaces":     strings.ReplaceAll(clean, ",", "\u00a0, "),
		"letter case":      strings.NewReplacer(header, strings.ToUpper(header), "pot,,", "POT,,", "TRUE", "Yes", "FALSE", "0").Replace(clean),
		"full width":       strings.NewReplacer("Price", "Ｐｒｉｃｅ", "FALSE", "ＦＡＬＳＥ").Replace(clean),
		"currency signs":   strings.NewReplacer("19.90", "19.90 USD", "1200", `"$1,200"`).Replace(clean),
		"repeated header":  strings.Replace(clean, "cup,", header+"cup,", 1),
		"filled down":      strings.Replace(clean, "pot,,,", "pot,Café Pot,Size,", 1),
		"sorted":           header + "pot,,,S,19.90,FALSE\ncup,Cup,,,5,TRUE\npot,Café Pot,Size,L,1200,TRUE\n",
		"short rows":       strings.ReplaceAll(clean, ",TRUE", ""),
	} {
		t.Run(name, func(t *testing.T) {
			require.Equal(t, want, withoutRows(mustRead(t, text).Products))
		})
	}
}

func TestReadStatus(t *testing.T) {
	for cells, want := range map[string]models.ProductStatus{
		",": models.ProductStatusActive, "active,true": models.ProductStatusActive, "Active,false": models.ProductStatusDraft, ",no": models.ProductStatusDraft,
		"draft,true": models.ProductStatusDraft, "unlisted,true": models.ProductStatusDraft, "ARCHIVED,false": models.ProductStatusArchived,
	} {
		require.Equal(t, want, mustRead(t, "Handle,Status,Published\nmug,"+cells).Products[0].Status, cells)
	}
}

func TestReadTellsAbsentColumnsFromBlankCells(t *testing.T) {
	file := mustRead(t, "Handle,Vendor\nmug,\n")
	require.True(t, file.Has(ColumnVendor))
	require.False(t, file.Has(ColumnTitle, ColumnPrice))
	require.Equal(t, []*Product{{Row: 2, Handle: "mug", Status: models.ProductStatusActive}}, file.Products)
}

func TestReadNotesWhatItSkipped(t *testing.T) {
	file := mustRead(t, `Stock list
Handle,Inventory quantity,Image Src,Image Alt Text,Shelf,Unused,
mug,4,https://example.com/a.jpg,,B2,,check

,,,,,,
mug,,https://example.com/a.jpg,,,,
mug,,,Side,,,
`)
	require.Equal(t, []string{
		"rows skipped above the header: 1",
		"blank rows skipped: 2",
		"repeated images skipped: 1",
		"alt texts skipped for lack of an image: 1",
		`variants with a quantity but no inventory tracker (write "shopify" there to track stock): 1`,
		`values skipped in unsupported column "Shelf": 1`,
		"values skipped in unsupported column 7 (no heading): 1",
	}, file.Notes)
}

func TestReadRefuses(t *testing.T) {
	const options = "Handle,Option1 Name,Option1 Value\n"
	for _, c := range []struct {
		text         string
		row          int
		column, says string
	}{
		{"", 0, "", "empty"},
		{"Name,Cost\nMug,5", 0, "", "no header row"},
		{"PK\x03\x04\x00\x00", 0, "", "CSV UTF-8"},
		{"Handle,Price,Variant Price\nmug,1,2", 1, "Price", "same column"},
		{"Handle,Title\nmug,Caf\xe9", 2, "Title", "not UTF-8"},
		{"\ufeffHandle,Title\nmug,Caf\xe9", 2, "Title", "not UTF-8"},
		{"Handle,Title\nmug,M\x00g", 2, "Title", "NUL"},
		{"Handle,Title\nmug,\"Mug\njug,Jug\n", 2, "", "quotation mark"},
		{"Handle,Price,Vendor\nmug,19,90,", 2, "", "has 4 cells"},
		{"Handle,Price,Vendor\nmug,19.90,Hill\njug,2", 3, "", "cut off"},
		{"sep=,\nList\n\nHandle,Title,Price\nmug,\"A\n\nmug\",1\n\njug,Jug,x", 6, "Price", `"x" is not a number`},
		{"Handle,Title\n,Mug", 2, "Handle", "blank"},
		{"Handle,Title\nblue mug,Mug", 2, "Handle", "not a valid handle"},
		{"Handle,Title\nmug,", 2, "Title", "title"},
		{"Handle,Title\nmug,Mug\nmug,Jug", 3, "Title", "differs"},
		{"Handle,Title,Price\nmug,Mug,", 2, "Price", "has a price"},
		{"Handle,SKU,Price\nmug,M1,", 2, "Price", "blank"},
		{"Handle,Price\nmug,1\nmug,2", 3, "Option1 Value", "already has a variant on row 2"},
		{options + "mug,Size,S\njug,Size,S\nmug,,s", 4, "Option1 Value", "repeats the variant on row 2"},
		{options + "mug,,S", 2, "Option1 Name", "name the option"},
		{"Handle,Option1 Name,Price\nmug,Size,1", 2, "Option1 Value", "blank"},
		{"Handle,Option1 Name,Option1 Value,Option2 Name,Option2 Value\nmug,Size,S,size,M", 2, "Option2 Name", "two options"},
		{"Handle,SKU\nmug,A\nmug,B\nmug,A", 4, "SKU", "repeats the variant on row 2"},
		{options + "mug,Size,250 g\nmug,,250\u00a0g", 3, "Option1 Value", "repeats the variant on row 2"},
		{"Handle,Vendor\nmug,#N/A", 2, "Vendor", "error value"},
		{"Handle,Price\nmug,#DIV/0!", 2, "Price", "error value"},
		{"Handle,Status\nmug,live", 2, "Status", "active, draft or archived"},
		{"Handle,Inventory tracker\nmug,n/a", 2, "Inventory tracker", "shopify"},
		{"Handle,Barcode\nmug,5.01234E+12", 2, "Barcode", "scientific notation"},
		{"Handle,Image Src\nmug,ftp://example.com/a.jpg", 2, "Image Src", "https://"},
		{"Handle,Variant Image\nmug,a.jpg", 2, "Variant Image", "https://"},
		{"Handle,Title\n" + strings.Repeat("m", 256) + ",Mug", 2, "Handle", "longer than 255"},
		{"Handle,Title\nmug," + strings.Repeat("é", 256), 2, "Title", "longer than 255"},
		{"Handle,SKU\nmug," + strings.Repeat("s", 256), 2, "SKU", "longer than 255"},
		{"Handle,Description\nmug," + strings.Repeat("d", 100_001), 2, "Description", "longer than 100000"},
		{"Handle,Tags\nmug,\"" + repeatRow("t%d,", 251) + `"`, 2, "Tags", "more than 250"},
		{"Handle,Image Src\n" + repeatRow("mug,https://example.com/%d\n", 251), 252, "Image Src", "more than 250"},
		{options + repeatRow("mug,Size,%d\n", 2049), 2050, "Handle", "more than 2048"},
	} {
		t.Run(c.column+" "+c.says, func(t *testing.T) {
			problems := mustRefuse(t, c.text).Problems
			require.Len(t, problems, 1)
			require.Equal(t, c.row, problems[0].Row)
			require.Equal(t, c.column, problems[0].Column)
			require.Contains(t, problems[0].Message, c.says)
		})
	}
}

func TestReadListsTheEarliestProblems(t *testing.T) {
	invalid := mustRefuse(t, "Handle,Title,Price\nmug,,1\n"+repeatRow("jug-%d,Jug,free\n", 150))
	require.Len(t, invalid.Problems, maxProblems)
	require.Regexp(t, `(?s)^row 2, column "Title": .*\nrow 3, column "Price": .*\nand 51 more$`, invalid.Error())
}

func TestReadPassesOnReadErrors(t *testing.T) {
	broken := errors.New("disk failed")
	for _, rows := range []int{1, 10_000} {
		text := strings.NewReader("Handle,Title\n" + repeatRow("mug-%d,Mug\n", rows))
		_, err := Read(io.MultiReader(text, iotest.ErrReader(broken)), usd)
		require.ErrorIs(t, err, broken)
	}
}

func TestSampleCatalogueReadsInAnyCurrency(t *testing.T) {
	for _, currency := range []models.Currency{usd, jpy, jod} {
		file, err := Read(strings.NewReader(samples.Catalogue), currency)
		require.NoError(t, err)
		require.Empty(t, file.Notes)
		mug := file.Products[0]
		require.Equal(t, "enamel-mug", mug.Handle)
		require.Len(t, mug.Variants, 1)
		require.EqualValues(t, 1000, mug.Variants[0].Quantity)
	}
}

func BenchmarkRead100000Variants(b *testing.B) {
	text := []byte("Handle,Title,Description,Tags,SKU,Price,Inventory tracker,Inventory quantity,Image Src\n" +
		repeatRow(`mug-%[1]d,Mug %[1]d,<p>A sturdy mug.</p>,"kitchen, gift",MUG-%[1]d,12.50,shopify,40,https://example.com/%[1]d.jpg`+"\n", 100_000))
	b.ReportAllocs()
	for b.Loop() {
		_, err := Read(bytes.NewReader(text), usd)
		require.NoError(b, err)
	}
}
