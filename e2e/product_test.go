package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func init() {
	specimens["createProduct"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"handle": unique(), "title": "Mug", "variants": []obj{{"price": "5"}}}, obj{"title": "Cup"}}
	}
	specimens["updateProduct"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"productId": s.product(nil), "expectedVersion": 1, "title": "Cup"}, obj{"title": "Jug"}}
	}
	specimens["updateVariant"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"variantId": s.variant("5", 1), "expectedVersion": 1, "price": "6"}, obj{"price": "7"}}
	}
	specimens["createVariant"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"productId": s.product(nil), "variant": obj{"title": "Large", "price": "6"}}, obj{"variant": obj{"price": "7"}}}
	}
	specimens["setStock"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"variantId": s.variant("5", 1), "expectedStock": 1, "stock": 9}, obj{"stock": 8}}
	}
	specimens["adjustStock"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"variantId": s.variant("5", 1), "delta": 1}, obj{"delta": 2}}
	}
}

// product adds a product and returns its id. fields replace those of a plain CreateProductInput.
func (s *shop) product(fields obj) string {
	s.t.Helper()
	input := with(obj{"handle": unique(), "title": "Mug", "variants": []obj{{"price": "5"}}}, fields)
	return s.staff.mutate("createProduct", input, "product { id }").ok().text("product.id")
}

func (s *shop) variantsOf(product string) []string {
	s.t.Helper()
	return s.staff.node(product, "... on Product { variants { nodes { id } } }").ok().texts("variants.nodes.#.id")
}

func options(namesAndValues ...string) (options []obj) {
	for i := 0; i < len(namesAndValues); i += 2 {
		options = append(options, obj{"name": namesAndValues[i], "value": namesAndValues[i+1]})
	}
	return options
}

func TestHandleIsTakenOnce(t *testing.T) {
	s := newShop(t)
	input := obj{"handle": "mug", "title": "Mug", "variants": []obj{{"price": "5", "stock": 3}}}

	answers := race(10, func(int) answer { return s.staff.insist("createProduct", input, "") })

	require.Equal(t, map[string]int{"OK": 1, "INVALID_INPUT": 9}, tally(answers))
	require.JSONEq(t, `{"title": "Mug", "variants": {"nodes": [{"price": {"amount": "5.00", "currencyCode": "USD"}, "quantityAvailable": 3}]}}`,
		s.anonymous.query(`{ product(handle: "mug") { title variants { nodes { price { amount currencyCode } quantityAvailable } } } }`).Raw)
}

func TestSalesDoNotChangeAVariantsVersion(t *testing.T) {
	s := newShop(t)
	variant := s.variant("5", 10)
	s.guest().buy(variant, 1)
	edit := obj{"variantId": variant, "expectedVersion": 1, "price": "6"}

	s.staff.mutate("updateVariant", edit, "").ok()
	stale := s.staff.mutate("updateVariant", with(edit, obj{"price": "7"}), "variant { version price { amount } }").is("VERSION_CONFLICT")

	require.JSONEq(t, `{"version": 2, "price": {"amount": "6.00"}}`, stale.Get("variant").Raw)
}

func TestAdjustStockNeverGoesBelowZero(t *testing.T) {
	s := newShop(t)
	buyer, variant := s.guest(), s.variant("5", 30)

	answers := race(60, func(i int) answer {
		if i%2 == 0 {
			return buyer.place(orderOf(line(variant, 1)))
		}
		return s.staff.insist("adjustStock", obj{"variantId": variant, "delta": -1}, "")
	})

	require.Equal(t, map[string]int{"OK": 30, "OUT_OF_STOCK": 30}, tally(answers))
	require.Equal(t, 0, s.stock(variant))
	s.staff.mutate("adjustStock", obj{"variantId": s.variant("5", 0, obj{"stock": nil}), "delta": 1}, "").is("INVALID_STATE")
	s.staff.mutate("adjustStock", obj{"variantId": s.variant("5", 1), "delta": 2147483647}, "").is("INVALID_INPUT").at("delta")
}

func TestListsTakeAFixedNumberOfStatements(t *testing.T) {
	s := newShop(t)
	server, tap := s.startTapped()
	buyer := s.guest().via(server)
	for range 100 {
		variants := s.staff.mutate("createProduct", obj{"handle": unique(), "title": "Mug", "variants": []obj{{"title": "Red", "price": "5"}, {"title": "Blue", "price": "6"}}},
			"product { variants { nodes { id } } }").ok().texts("product.variants.nodes.#.id")
		buyer.buy(variants[0], 1)
	}

	for query, statements := range map[string]int{
		`{ products(first: 100) { edges { node { variants { edges { node { sku price { amount } } } } } } } }`:      4,
		`{ orders(first: 100) { edges { node { lines { variant { product { variants { nodes { id } } } } } } } } }`: 6,
	} {
		require.Len(t, tap.during(func() { require.Len(t, s.staff.via(server).query(query).ok().texts("edges"), 100) },
			"products", "variants", `"orders"`, "order_lines", "flash_sales"), statements, query)
	}
}

func TestProductShowsWhatItWasGiven(t *testing.T) {
	s := newShop(t)
	s.product(obj{
		"handle": "Linen-Shirt", "title": " Linen shirt ", "vendor": "Loom", "productType": "Shirts", "tags": []string{"Summer", "summer", "linen"},
		"descriptionHtml": `<p onclick="run()">Cool &amp; <b>light</b></p><script>run()</script><ul><li>Washable</li></ul>`,
		"images":          []obj{{"url": "https://example.com/a.jpg", "altText": "Front"}, {"url": "https://example.com/b.jpg"}}, "seoTitle": "Shirt",
		"variants": []obj{
			{"options": options("Size", "S", "Colour", "Red"), "price": "30", "compareAtPrice": "35", "stock": 0, "weightGrams": 200},
			{"options": options("Size", "M", "Colour", "Red"), "price": "32.5", "stock": 0, "backorder": true},
			{"options": options("Size", "M", "Colour", "Blue"), "price": "29"},
		},
	})

	require.JSONEq(t, `{
		"handle": "linen-shirt", "title": "Linen shirt", "vendor": "Loom", "productType": "Shirts", "tags": ["Summer", "linen"],
		"descriptionHtml": "<p>Cool &amp; <b>light</b></p><ul><li>Washable</li></ul>", "description": "Cool & light\n\nWashable",
		"featuredImage": {"altText": "Front"}, "images": [{"url": "https://example.com/a.jpg"}, {"url": "https://example.com/b.jpg"}],
		"seo": {"title": "Shirt", "description": null}, "availableForSale": true,
		"options": [{"name": "Size", "values": ["S", "M"]}, {"name": "Colour", "values": ["Red", "Blue"]}],
		"priceRange": {"min": {"amount": "29.00"}, "max": {"amount": "32.50"}},
		"variants": {"nodes": [
			{"title": "S / Red", "compareAtPrice": {"amount": "35.00"}, "weightGrams": 200, "availableForSale": false, "quantityAvailable": 0},
			{"title": "M / Red", "compareAtPrice": null, "weightGrams": 0, "availableForSale": true, "quantityAvailable": 0},
			{"title": "M / Blue", "compareAtPrice": null, "weightGrams": 0, "availableForSale": true, "quantityAvailable": null}]}}`,
		s.anonymous.query(`{ product(handle: "LINEN-shirt") { handle title vendor productType tags descriptionHtml description featuredImage { altText }
			images { url } seo { title description } availableForSale options { name values } priceRange { min { amount } max { amount } }
			variants { nodes { title compareAtPrice { amount } weightGrams availableForSale quantityAvailable } } } }`).ok().Raw)

	plain := s.product(obj{"description": "1 < 2\n\n<b>so</b>"})
	require.Equal(t, "<p>1 &lt; 2</p><p>&lt;b&gt;so&lt;/b&gt;</p>", s.anonymous.node(plain, "... on Product { descriptionHtml }").text("descriptionHtml"))
}

func TestBadProductsAreRefusedByField(t *testing.T) {
	s := newShop(t)
	small := obj{"price": "5", "options": options("Size", "S")}
	for _, bad := range []struct {
		fields obj
		at     []string
	}{
		{obj{"handle": "a/b"}, []string{"handle"}},
		{obj{"tags": []string{"a,b"}}, []string{"tags"}},
		{obj{"images": []obj{{"url": "javascript:run()"}}}, []string{"images", "0", "url"}},
		{obj{"description": strings.Repeat("&", 30_000)}, []string{"description"}},
		{obj{"variants": []obj{small, small}}, []string{"variants"}},
		{obj{"variants": []obj{small, {"price": "5", "options": options("Colour", "Red")}}}, []string{"variants"}},
	} {
		input := with(obj{"handle": "mug", "title": "Mug", "variants": []obj{small}}, bad.fields)
		s.staff.mutate("createProduct", input, "").is("INVALID_INPUT").at(bad.at...)
	}
	require.Zero(t, s.count("products"))
}

func TestOnlyActiveProductsAndLiveVariantsAreSeenOrBought(t *testing.T) {
	s := newShop(t)
	buyer := s.guest()
	product := s.product(obj{"handle": "mug", "variants": []obj{{"title": "Red", "price": "5"}, {"title": "Blue", "price": "9"}}})
	red, blue := s.variantsOf(product)[0], s.variantsOf(product)[1]
	const page = `{ product(handle: "mug") { priceRange { min { amount } } variants(includeArchived: true) { nodes { id } } } }`
	refused := func(variant string) {
		require.NotEqual(t, "OK", buyer.place(orderOf(line(variant, 1))).code())
		require.Equal(t, "null", buyer.node(variant, "").Raw)
	}

	s.staff.mutate("updateVariant", obj{"variantId": red, "expectedVersion": 1, "archived": true}, "").ok()
	refused(red)
	require.Equal(t, []string{blue}, buyer.query(page).texts("variants.nodes.#.id"))
	require.Equal(t, "9.00", buyer.query(page).text("priceRange.min.amount"))
	require.Equal(t, []string{red, blue}, s.staff.query(page).texts("variants.nodes.#.id"))
	s.staff.mutate("updateVariant", obj{"variantId": blue, "expectedVersion": 1, "archived": true}, "").is("INVALID_STATE")

	for i, status := range []string{"DRAFT", "ARCHIVED"} {
		s.staff.mutate("updateProduct", obj{"productId": product, "expectedVersion": 1 + i, "status": status}, "").ok()
		refused(blue)
		require.Equal(t, "null", buyer.query(page).Raw)
		require.Empty(t, buyer.query(`{ products(filter: {status: `+status+`}) { nodes { id } } }`).ok().texts("nodes"))
		require.Len(t, s.staff.query(`{ products(filter: {status: `+status+`}) { nodes { id } } }`).ok().texts("nodes"), 1)
		require.Equal(t, 1, s.count("variants WHERE id = $1 AND version = 1 AND event_sequence = $2", row(blue), 2+i))
	}
	s.staff.mutate("updateProduct", obj{"productId": product, "expectedVersion": 3, "status": "ACTIVE"}, "").ok()
	buyer.buy(blue, 1)
}

func TestOptionsCanBeAddedAndVariantsEdited(t *testing.T) {
	s := newShop(t)
	product := s.product(obj{"variants": []obj{{"price": "5", "sku": "MUG", "compareAtPrice": "6"}}})
	first := s.variantsOf(product)[0]
	large := obj{"productId": product, "variant": obj{"price": "7", "stock": 4, "options": options("Size", "L")}}

	s.staff.mutate("createVariant", large, "").is("INVALID_INPUT").at("variant", "options")
	s.staff.mutate("updateProduct", obj{"productId": product, "expectedVersion": 1,
		"variantOptions": []obj{{"variantId": first, "options": options("Size", "S")}}}, "").ok()
	answers := race(8, func(int) answer { return s.staff.insist("createVariant", large, "") })
	s.staff.mutate("updateVariant", obj{"variantId": first, "expectedVersion": 2, "compareAtPrice": nil, "position": 9}, "").ok()

	require.Equal(t, map[string]int{"OK": 1, "INVALID_INPUT": 7}, tally(answers))
	require.JSONEq(t, `[{"title": "L", "sku": null, "compareAtPrice": null}, {"title": "S", "sku": "MUG", "compareAtPrice": null}]`,
		s.anonymous.node(product, "... on Product { variants { nodes { title sku compareAtPrice { amount } } } }").Get("variants.nodes").Raw)
}

func TestSetStockNeverUndoesASale(t *testing.T) {
	s := newShop(t)
	variant := s.variant("5", 10)
	s.guest().buy(variant, 1)

	stale := s.staff.mutate("setStock", obj{"variantId": variant, "expectedStock": 10, "stock": 50}, "variant { stock }").is("VERSION_CONFLICT")
	answers := race(10, func(i int) answer {
		return s.staff.insist("setStock", obj{"variantId": variant, "expectedStock": 9, "stock": 20 + i}, "")
	})

	require.Equal(t, 9, stale.int("variant.stock"))
	require.Equal(t, map[string]int{"OK": 1, "VERSION_CONFLICT": 9}, tally(answers))
}

func TestBackordersAreOwedUntilStockArrives(t *testing.T) {
	s := newShop(t)
	variant := s.variant("5", 1, obj{"backorder": true})
	s.guest().buy(variant, 3)
	deny := obj{"variantId": variant, "expectedVersion": 1, "backorder": false}

	require.Equal(t, -2, s.staff.mutate("updateVariant", deny, "variant { stock }").is("INVALID_STATE").int("variant.stock"))
	s.staff.mutate("adjustStock", obj{"variantId": variant, "delta": 2}, "").ok()
	s.staff.mutate("updateVariant", deny, "").ok()
}

func TestCachedProductsFollowEveryChange(t *testing.T) {
	s := newShop(t)
	other, tap := s.startTapped()
	product := s.product(obj{"handle": "mug", "variants": []obj{{"price": "5", "stock": 9}}})
	variant, buyer := s.variantsOf(product)[0], s.guest()
	seen := func(server *server) string {
		return s.anonymous.via(server).query(`{ product(handle: "mug") { variants { nodes { price { amount } quantityAvailable } } } }`).
			Get("variants.nodes.0.[price.amount,quantityAvailable]").Raw
	}
	const reads = 20
	statements := tap.during(func() {
		for range reads {
			require.Equal(t, `["5.00",9]`, seen(other))
		}
	}, "FROM variants")
	require.Less(t, len(statements), reads)

	require.Equal(t, `["5.00",9]`, seen(s.server))
	buyer.buy(variant, 2)
	require.Equal(t, `["5.00",7]`, seen(s.server))
	s.staff.mutate("updateVariant", obj{"variantId": variant, "expectedVersion": 1, "price": "6"}, "").ok()
	require.Equal(t, `["6.00",7]`, seen(s.server))
	require.Equal(t, "6.00", buyer.via(other).place(orderOf(line(variant, 1))).ok().text("order.total.amount"), "checkout does not read the cache")
	s.staff.mutate("adjustStock", obj{"variantId": variant, "delta": 4}, "").ok()
	eventually(t, "the other server shows the change", func() bool { return seen(other) == `["6.00",10]` })
}
