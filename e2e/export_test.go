package e2e

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func (s *shop) export(what string) string {
	s.t.Helper()
	output, err := command(s.env, "export", what).Output()
	require.NoError(s.t, err)
	return string(output)
}

func TestExportedProductsImportBackUnchanged(t *testing.T) {
	s := newShop(t, "ONCECART_DEMO=true")
	s.product(obj{"title": "=1+1", "description": "It's \"5\" <b>\r\n\r\n  wide", "tags": []string{"@home", "b"}, "status": "DRAFT", "seoTitle": "-",
		"images": []obj{{"url": "https://example.com/a.jpg", "altText": "+ side"}, {"url": "https://example.com/b.jpg"}},
		"variants": []obj{
			{"price": "10000000000000", "sku": "007", "stock": 2147483647, "weightGrams": 2147483647},
			{"price": "0", "barcode": "4006381333931", "compareAtPrice": "1", "taxable": false},
		}})
	s.product(obj{"variants": []obj{{"price": "1", "options": options("Title", "Default Title")}}})
	s.guest().buy(s.variant("5", 0, obj{"backorder": true}), 2)
	exported := s.export("products")

	require.Contains(t, exported, ",'=1+1,")
	require.Regexp(t, `^\d+ products: 0 created, 0 updated, .*\n\d+ variants: 0 created, 0 updated, .*\n$`, s.mustLoad(exported, "--reset-stock"))

	fresh := &shop{t: t, env: append(slices.Clone(s.env), "DATABASE_URL="+newDatabase(t, "migrated"))}
	fresh.mustLoad(exported)
	require.Equal(t, exported, fresh.export("products"))
}

func TestExportedOrdersKeepBuyersTextAsText(t *testing.T) {
	s := newShop(t)
	input := with(orderOf(line(s.variant("5", 9, obj{"sku": "0042"}), 2), line(s.variant("1.50", 9), 1)),
		obj{"remark": "=SUM(A1:A9)", "shippingAddress": with(address, obj{"name": "@Buyer", "postalCode": "01234"})})
	number := s.guest().place(input).ok().text("order.number")

	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(s.export("orders"), "\ufeff"))).ReadAll()

	require.NoError(t, err)
	require.Len(t, rows, 3)
	for heading, want := range map[string][]string{
		"Number": {number, number}, "Line SKU": {"'0042", ""}, "Line total": {"10.00", "1.50"}, "Total": {"11.50", ""},
		"Remark": {"'=SUM(A1:A9)", ""}, "Shipping name": {"'@Buyer", ""}, "Shipping postal code": {"'01234", ""},
	} {
		column := slices.Index(rows[0], heading)
		require.Equal(t, want, []string{rows[1][column], rows[2][column]}, heading)
	}
}
