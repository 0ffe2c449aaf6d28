package shopifycsv

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

const repositoryRoot = "../.."

// Shopify's example files state no licence, so they are kept outside the repository.
func TestReadShopifyExamples(t *testing.T) {
	type totals struct{ products, variants, priceMinor int64 }
	for name, want := range map[string]totals{
		"apparel.csv":         {20, 22, 129500},
		"home-and-garden.csv": {20, 21, 234584},
		"jewelery.csv":        {20, 23, 98074},
	} {
		t.Run(name, func(t *testing.T) {
			text, err := os.ReadFile(filepath.Join(repositoryRoot, "../shared/data", name))
			if errors.Is(err, fs.ErrNotExist) {
				t.Skipf("%s from shopifypartners/product-csvs is not in ../shared/data", name)
			}
			require.NoError(t, err)
			products := mustRead(t, string(text)).Products

			got := totals{products: int64(len(products))}
			for _, product := range products {
				for _, variant := range product.Variants {
					got.variants++
					got.priceMinor += variant.PriceMinor
				}
			}
			require.Equal(t, want, got)
			requireRoundTrip(t, products, usd)
		})
	}
}

func TestSampleCatalogueReadsInAnyCurrency(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(repositoryRoot, "samples/catalogue.csv"))
	require.NoError(t, err)
	for _, currency := range []Currency{usd, jpy, jod} {
		file, err := Read(bytes.NewReader(text), currency)
		require.NoError(t, err)
		require.Empty(t, file.Notes)
		mug := file.Products[0]
		require.Equal(t, "enamel-mug", mug.Handle)
		require.Len(t, mug.Variants, 1)
		require.EqualValues(t, 1000, mug.Variants[0].Quantity)
	}
}
