package e2e

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const mugs = `Handle,Title,Tags,Option1 Name,Option1 Value,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Price
mug,Mug,gift,Size,S,MUG-S,shopify,10,5.00
mug,,,,L,MUG-L,shopify,20,7.00
jug,Jug,,,,JUG,,,12.00
`

// load imports a file with this text, and returns all that the command printed.
func (s *shop) load(text string, flags ...string) (string, error) {
	process := command(s.env, append([]string{"import", "-"}, flags...)...)
	process.Stdin = strings.NewReader(text)
	output, err := process.CombinedOutput()
	return string(output), err
}

func (s *shop) mustLoad(text string, flags ...string) string {
	s.t.Helper()
	output, err := s.load(text, flags...)
	require.NoError(s.t, err, output)
	return output
}

// summary lists a product's live variants as "title price stock".
func (s *shop) summary(handle string) (variants []string) {
	s.t.Helper()
	found := s.staff.query(`{ product(handle: "` + handle + `") { variants { nodes { title price { amount } stock } } } }`).ok()
	for _, v := range found.Get("variants.nodes").Array() {
		variants = append(variants, fmt.Sprint(v.Get("title"), " ", v.Get("price.amount"), " ", v.Get("stock")))
	}
	return variants
}

func (s *shop) variantWithSKU(sku string) (id string) {
	s.t.Helper()
	require.NoError(s.t, s.db.QueryRow(s.t.Context(), "SELECT 'variant_' || id FROM variants WHERE sku = $1", sku).Scan(&id))
	return id
}

func TestImportingAgainUpdatesAndKeepsSales(t *testing.T) {
	s := newShop(t)
	require.Contains(t, s.mustLoad(mugs, "--dry-run"), "3 variants: 3 created")
	require.Zero(t, s.count("products"))
	require.Equal(t, "2 products: 2 created, 0 updated, 0 unchanged\n3 variants: 3 created, 0 updated, 0 unchanged\n", s.mustLoad(mugs))
	require.Equal(t, []string{"Mug"}, s.staff.titles(`search: "gifts"`))
	s.guest().buy(s.variantWithSKU("MUG-S"), 4)

	again := s.mustLoad(mugs)
	require.Contains(t, again, "2 products: 0 created, 0 updated, 2 unchanged")
	require.Contains(t, again, "(--reset-stock sets it): 1")

	dearer := strings.NewReplacer("5.00", "5.50", ",L,", ",Large,").Replace(mugs) + "mug,,,,XL,,shopify,3,9.00\n"
	require.Contains(t, s.mustLoad(dearer), "4 variants: 1 created, 2 updated, 1 unchanged")
	require.Equal(t, []string{"S 5.50 6", "Large 7.00 20", "XL 9.00 3"}, s.summary("mug"))
	s.mustLoad(dearer, "--reset-stock")
	require.Equal(t, []string{"S 5.50 10", "Large 7.00 20", "XL 9.00 3"}, s.summary("mug"))
	require.Equal(t, 4, s.count("variants"))
}

func TestImportChangesOnlyWhatTheFileHas(t *testing.T) {
	s := newShop(t)
	s.mustLoad(mugs)

	require.Contains(t, s.mustLoad("URL handle,SKU,Price\nmug,MUG-L,8\njug,JUG-2,13\n"), "leaves out, which were kept: 1")
	require.Equal(t, []string{"S 5.00 10", "L 8.00 20"}, s.summary("mug"))
	require.Equal(t, []string{"Default Title 13.00 0"}, s.summary("jug"))
	require.Equal(t, []string{"Mug"}, s.staff.titles(`filter: {tags: ["gift"]}`))

	s.mustLoad("Handle,SKU,Price\nmug,MUG-L,9\nmug,MUG-S,4\n")
	require.Equal(t, []string{"S 4.00 10", "L 9.00 20"}, s.summary("mug"))
	output, err := s.load("Handle,SKU,Price\nmug,MUG-XL,9\nmug,MUG-S,4\n")
	require.Error(t, err)
	require.Contains(t, output, `no SKU of a variant of "mug"`)

	s.mustLoad("Handle,Option1 Name,Option1 Value,Price\nmug,Colour,Red,6\n")
	output, err = s.load("Handle,SKU,Price\nmug,MUG-S,4\n")
	require.Error(t, err, "an old price list must not put the archived sizes in the colour's place")
	require.Contains(t, output, "does not fit the variants")
	require.Equal(t, []string{"Red 6.00 0"}, s.summary("mug"))

	s.mustLoad("Handle,Title,Status\njug,Jug,archived\n")
	require.NotEqual(t, "OK", s.guest().place(orderOf(line(s.variantWithSKU("JUG-2"), 1))).code())
	require.Equal(t, 1, s.count("variants WHERE sku = 'JUG-2' AND version = 2 AND event_sequence = 3"))
}

func TestImportIsAllOrNothing(t *testing.T) {
	s := newStoppedShop(t)
	many := "Handle,Title,Price\n"
	for i := range 1200 {
		many += fmt.Sprintf("p%d,Product,1\n", i)
	}

	output, err := s.load(many + "bad,Bad,free\n")
	require.Error(t, err)
	require.Contains(t, output, `row 1202, column "Price"`)

	s.exec("ALTER TABLE products ADD CHECK (handle <> 'p1199')")
	output, err = s.load(many)
	require.Error(t, err)
	require.Contains(t, output, "1000 of 1200 products")
	require.Zero(t, s.count("products"))

	output, err = s.load("Handle,Price\nnew,1\n")
	require.Error(t, err)
	require.Contains(t, output, `row 2, column "Title"`)
}

func TestImportNeverMisreadsACommaInANumber(t *testing.T) {
	s := newStoppedShop(t)
	const header = "Handle,Title,Variant Grams,Variant Price\n"

	output, err := s.load(header + `pan,Pan,"2,400","19,90"`)
	require.Error(t, err)
	require.Contains(t, output, `row 2, column "Variant Grams": "2,400" could mean 2400 or 2.4`)

	s.mustLoad(header + `pan,Pan,2400,"19,90"`)
	s.mustLoad(header + `pot,Pot,"2,400",19.90`)
	require.Equal(t, 2, s.count("variants WHERE weight_grams = 2400 AND price = 1990"))
}

func TestDemoLoadsTheSampleCatalogueOnce(t *testing.T) {
	s := newShop(t, "ONCECART_DEMO=true")
	mug := s.variantWithSKU("MUG-ENAMEL")
	s.staff.mutate("updateVariant", obj{"variantId": mug, "expectedVersion": 1, "price": "15"}, "").ok()

	s.use(s.start())

	require.Equal(t, []string{"Default Title 15.00 1000"}, s.summary("enamel-mug"))
}

// Shopify's example files state no licence, so they are kept outside the repository.
func TestImportShopifyExamples(t *testing.T) {
	for name, want := range map[string]string{"apparel.csv": "20 22 129500", "home-and-garden.csv": "20 21 234584", "jewelery.csv": "20 23 98074"} {
		t.Run(name, func(t *testing.T) {
			text, err := os.ReadFile(filepath.Join("../../shared/data", name))
			if errors.Is(err, fs.ErrNotExist) {
				t.Skipf("%s from shopifypartners/product-csvs is not in ../shared/data", name)
			}
			s := newStoppedShop(t)
			s.mustLoad(string(text))

			var got string
			require.NoError(t, s.db.QueryRow(t.Context(), "SELECT concat_ws(' ', count(DISTINCT product_id), count(*), sum(price)) FROM variants").Scan(&got))
			require.Equal(t, want, got)
			require.Contains(t, s.mustLoad(s.export("products")), "0 created, 0 updated, 20 unchanged")
		})
	}
}
