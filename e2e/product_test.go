package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func init() {
	specimens["createProduct"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"handle": unique(), "title": "Mug", "variants": []obj{{"price": "5"}}}, obj{"title": "Cup"}}
	}
	specimens["updateProduct"] = func(s *shop) specimen {
		product := s.staff.node(s.variant("5", 1), "... on Variant { product { id } }").text("product.id")
		return specimen{s.staff, obj{"productId": product, "expectedVersion": 1, "title": "Cup"}, obj{"title": "Jug"}}
	}
	specimens["updateVariant"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"variantId": s.variant("5", 1), "expectedVersion": 1, "price": "6"}, obj{"price": "7"}}
	}
	specimens["adjustStock"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"variantId": s.variant("5", 1), "delta": 1}, obj{"delta": 2}}
	}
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
		`{ products(first: 100) { edges { node { variants { edges { node { sku price { amount } } } } } } } }`:      2,
		`{ orders(first: 100) { edges { node { lines { variant { product { variants { nodes { id } } } } } } } } }`: 5,
	} {
		require.Len(t, tap.during(func() { require.Len(t, buyer.query(query).ok().texts("edges"), 100) },
			"products", "variants", `"orders"`, "order_lines"), statements, query)
	}
}
