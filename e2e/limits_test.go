package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/stretchr/testify/require"
)

func TestOversizedQueriesAreRefused(t *testing.T) {
	s := newShop(t)
	repeat := func(count int, format string) (text string) {
		for i := range count {
			text += fmt.Sprintf(format, i, i+1)
		}
		return text
	}

	for cause, query := range map[string]string{
		"body is over":       "{ __typename } #" + strings.Repeat("x", 1<<20),
		"15000 tokens":       "{ node(id: " + strings.Repeat("[", 20_000) + ") }",
		"1000 fields":        "{" + strings.Repeat("__typename ", 1001) + "}",
		"100 aliases":        "{" + repeat(101, "a%d_%d: __typename ") + "}",
		"depth limit":        `{ product(handle: "x") {` + strings.Repeat("variants(first: 1) { nodes { product {", 7) + "id" + strings.Repeat("}", 23),
		"cost is over":       "{ products(first: 100) { nodes { variants { nodes { product { variants { nodes { id } } } } } } } }",
		"fragments spread":   "{ ...F0 }" + repeat(40, "fragment F%[1]d on Query { ...F%[2]d ...F%[2]d } ") + "fragment F40 on Query { __typename }",
		"first must be":      "{ products(first: 251) { nodes { id } } }",
		"from 0 to 250":      "{ products(first: -1) { nodes { id } } }",
		"NUL character":      `{ product(handle: "a\u0000") { id } }`,
		"10000 values":       `subscription { stockChanged(variantId: "x") { product { variants(first: 250) { nodes { product { variants(first: 250) { nodes { id } } } } } } } }`,
		"Cannot query field": "{ nonsense }",
	} {
		require.Contains(t, s.anonymous.query(query).body.Get("errors.0.message").String(), cause)
	}

	s.anonymous.query(introspection.Query).ok()
	s.anonymous.query(`{ products(first: 100) { edges { node { id title variants(first: 250) { edges { node {
		id title sku availableForSale quantityAvailable price { amount currencyCode } } } } } } } }`).ok()
	malformed := s.anonymous.post([]byte(`{"query": "secret`)).is("BAD_REQUEST")
	require.Equal(t, http.StatusBadRequest, malformed.status)
	require.NotContains(t, malformed.body.Raw, "secret")
}

func TestBadInputIsRefusedByField(t *testing.T) {
	s := newShop(t)
	buyer, variant, priceless := s.guest(), s.variant("5", 10), s.variant("10000000000000", 1000)
	good := orderOf(line(variant, 1))

	for _, bad := range []struct {
		change obj
		field  string
	}{
		{obj{"lines": []obj{}}, "lines"},
		{obj{"lines": slices.Repeat([]obj{line(variant, 1)}, 251)}, "lines"},
		{obj{"lines": []obj{line(variant, 1), line(variant, -1)}}, "lines.1.quantity"},
		{obj{"lines": []obj{line(variant, 0)}}, "lines.0.quantity"},
		{obj{"lines": []obj{line(variant, 2147483647)}}, "lines.0.quantity"},
		{obj{"lines": []obj{line(priceless, 1000)}}, "lines.0.quantity"},
		{obj{"lines": []obj{line(priceless, 1), line(priceless, 1)}}, "lines.1.quantity"},
		{obj{"remark": "a\x00b"}, "remark"},
		{obj{"remark": strings.Repeat("é", 5001)}, "remark"},
		{obj{"email": "buyer@example.com\r\nBcc: other@example.com"}, "email"},
		{obj{"shippingAddress": with(address, obj{"city": "a\x00"})}, "shippingAddress.city"},
		{obj{"shippingAddress": with(address, obj{"countryCode": "UK"})}, "shippingAddress.countryCode"},
		{obj{"clientMutationId": strings.Repeat("k", 129)}, "clientMutationId"},
	} {
		buyer.place(with(good, bad.change)).is("INVALID_INPUT").at(strings.Split(bad.field, ".")...)
	}
	buyer.place(with(good, obj{"lines": []obj{{"variantId": variant, "quantity": 1 << 40}}})).is("INVALID_INPUT")
	for _, price := range []string{"-1", "1.001", "99999999999999999999"} {
		s.staff.mutate("updateVariant", obj{"variantId": variant, "expectedVersion": 1, "price": price}, "").is("INVALID_INPUT").at("price")
	}
	s.staff.mutate("updateVariant", obj{"variantId": variant, "expectedVersion": 1, "price": "1e3"}, "").is("INVALID_INPUT")

	remark := `'); DROP TABLE orders; -- ? ?0 $1 \ "` + strings.Repeat("é", 4000)
	order := buyer.place(with(good, obj{"remark": remark})).ok().text("order.id")
	edited := buyer.mutate("updateRemark", obj{"orderId": order, "expectedVersion": 1, "remark": remark + "?"}, orderFields).ok()
	require.Equal(t, remark+"?", edited.text("order.remark"))
}
