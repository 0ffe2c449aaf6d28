package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/stretchr/testify/require"
)

const newGuest = `mutation { createGuestSession { token userErrors { code retryAfterMs } } }`

func persisted(query string) obj {
	return obj{"persistedQuery": obj{"version": 1, "sha256Hash": fmt.Sprintf("%x", sha256.Sum256([]byte(query)))}}
}

func (c client) getPersisted(query string) answer {
	extensions, _ := json.Marshal(persisted(query))
	answer, _ := c.exchange(http.MethodGet, url.Values{"extensions": {string(extensions)}}.Encode(), nil, nil)
	return answer
}

func TestGraphQLOverHTTP(t *testing.T) {
	const storefront = "https://shop.example"
	s := newShop(t, "ONCECART_CORS_ORIGINS="+storefront+",https://*.preview.example")
	post := func(c client, body obj, header http.Header) answer {
		answer, _ := c.exchange(http.MethodPost, "", body, header)
		return answer
	}

	t.Run("GET reads", func(t *testing.T) {
		s := s.in(t)
		variant := s.variant("5", 1)
		found, header := s.anonymous.exchange(http.MethodGet,
			url.Values{"query": {`query($id: ID!) { node(id: $id) { id } }`}, "variables": {`{"id":"` + variant + `"}`}}.Encode(), nil, nil)
		require.Equal(t, variant, found.ok().text("id"))
		require.Equal(t, "no-store", header.Get("Cache-Control"))
	})

	t.Run("a bad variable is named", func(t *testing.T) {
		s := s.in(t)
		const quote = `query($in: QuoteOrderInput!, $sort: ProductSort, $skip: Boolean! = false) {
			quoteOrder(input: $in) @skip(if: $skip) { subtotal { amount } } products(sort: $sort) { nodes { id } } }`
		variant := s.variant("5", 9)
		ask := func(variables obj) answer { return post(s.anonymous, obj{"query": quote, "variables": variables}, nil) }
		for _, lines := range []any{line(variant, 2), []obj{{"variantId": variant, "quantity": "2", "__typename": "CartLine"}}} {
			require.Equal(t, "10.00", ask(obj{"in": obj{"lines": lines}, "unused": 1}).body.Get("data.quoteOrder.subtotal.amount").String())
		}
		for message, variables := range map[string]obj{
			"$in must be given, and not null.":                   nil,
			"$skip must be given, and not null.":                 {"in": obj{}, "skip": nil},
			"$skip must be of type Boolean.":                     {"in": obj{}, "skip": "true"},
			"$sort must be of type ProductSort.":                 {"in": obj{}, "sort": "CHEAP"},
			"$in must be of type QuoteOrderInput.":               {"in": []obj{{}}},
			"$in.coupon is not a field of QuoteOrderInput.":      {"in": obj{"coupon": "X"}},
			"$in.couponCode must be of type String.":             {"in": obj{"couponCode": true}},
			"$in.lines[1] must be given, and not null.":          {"in": obj{"lines": []any{line(variant, 1), nil}}},
			"$in.lines[0].quantity must be given, and not null.": {"in": obj{"lines": []obj{{"variantId": variant}}}},
			"$in.lines[0].quantity must be of type Int.":         {"in": obj{"lines": []obj{{"variantId": variant, "quantity": 1.5}}}},
		} {
			require.Equal(t, message, ask(variables).is("GRAPHQL_VALIDATION_FAILED").body.Get("errors.0.message").String())
		}
		tooMany := ask(obj{"in": obj{"lines": []obj{line(variant, 1), {"variantId": variant, "quantity": 1 << 40}}}}).is("INVALID_INPUT")
		require.JSONEq(t, `["quoteOrder", "input", "lines", 1, "quantity"]`, tooMany.body.Get("errors.0.path").Raw)
	})

	t.Run("a link or a form cannot write", func(t *testing.T) {
		s := s.in(t)
		post(s.anonymous, obj{"query": newGuest, "extensions": persisted(newGuest)}, nil).ok()
		before := s.count("sessions")
		for _, accept := range []string{"*/*", "text/event-stream"} {
			byLink, _ := s.anonymous.exchange(http.MethodGet, url.Values{"query": {newGuest}}.Encode(), nil, http.Header{"Accept": {accept}})
			require.Equal(t, http.StatusMethodNotAllowed, byLink.status)
		}
		require.Equal(t, http.StatusMethodNotAllowed, s.anonymous.getPersisted(newGuest).status)
		for _, form := range []string{"", "text/plain", "text/plain; application/json", "application/x-www-form-urlencoded", "multipart/form-data"} {
			require.Equal(t, http.StatusUnsupportedMediaType, post(s.anonymous, obj{"query": newGuest}, http.Header{"Content-Type": {form}}).status)
		}
		require.Equal(t, before, s.count("sessions"))
	})

	t.Run("persisted queries", func(t *testing.T) {
		c, query := s.in(t).anonymous, "{ __typename }"
		c.getPersisted(query).is("PERSISTED_QUERY_NOT_FOUND")
		post(c, obj{"query": "{ other: __typename }", "extensions": persisted(query)}, nil).is("BAD_REQUEST")
		post(c, obj{"query": query, "extensions": persisted(query)}, nil).ok()
		require.Equal(t, "Query", c.getPersisted(query).ok().String())

		long := query + " #" + strings.Repeat("x", 16<<10)
		post(c, obj{"query": long, "extensions": persisted(long)}, nil).ok()
		c.getPersisted(long).is("PERSISTED_QUERY_NOT_FOUND")
	})

	t.Run("only large answers are compressed", func(t *testing.T) {
		c := s.in(t).anonymous
		for _, want := range []struct{ query, accepted, encoding string }{
			{introspection.Query, "gzip, br", "gzip"}, {introspection.Query, "gzip;q=0", ""}, {"{ __typename }", "gzip", ""},
		} {
			_, header := c.exchange(http.MethodPost, "", obj{"query": want.query}, http.Header{"Accept-Encoding": {want.accepted}})
			require.Equal(t, want.encoding, header.Get("Content-Encoding"))
		}
	})

	t.Run("only configured origins", func(t *testing.T) {
		s := s.in(t)
		closed := s.anonymous.via(s.start("ONCECART_CORS_ORIGINS="))
		for _, want := range []struct {
			client  client
			origin  string
			allowed bool
		}{
			{s.anonymous, storefront, true}, {s.anonymous, "https://a.preview.example", true},
			{s.anonymous, "http://shop.example", false}, {s.anonymous, "https://shop.example.net", false}, {closed, storefront, false},
		} {
			origin := http.Header{"Origin": {want.origin}}
			_, preflight := want.client.exchange(http.MethodOptions, "", nil, http.Header{
				"Origin": {want.origin}, "Access-Control-Request-Method": {"POST"}, "Access-Control-Request-Headers": {"authorization,content-type"}})
			_, header := want.client.exchange(http.MethodPost, "", obj{"query": "{ __typename }"}, origin)
			_, status := want.client.dialSocket(origin)
			require.Equal(t, want.allowed, preflight.Get("Access-Control-Allow-Origin") != "", want.origin)
			require.Equal(t, want.allowed, header.Get("Access-Control-Allow-Origin") != "", want.origin)
			require.Equal(t, want.allowed, status == http.StatusSwitchingProtocols, want.origin)
		}
		closed.socket(http.Header{"Origin": {closed.server.url}})
	})
}
