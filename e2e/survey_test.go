package e2e

import (
	"maps"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// BenchmarkOperations times a lone client's call of every query and keyed mutation, in a new shop or in the one at
// SURVEY_DATABASE_URL. Staff read the catalogue, since theirs is not cached.
func BenchmarkOperations(b *testing.B) {
	database := os.Getenv("SURVEY_DATABASE_URL")
	if database == "" {
		database = newDatabase(b, "migrated")
	}
	s := openShop(b, database, "ONCECART_DEMO=true")
	s.use(s.start())

	for _, name := range slices.Sorted(maps.Keys(specimens)) {
		timeCalls(b, name, func() func() answer {
			specimen := specimens[name](s)
			selection := objectsOf(schema().Mutation.Fields.ForName(name))
			return func() answer { return specimen.caller.mutate(name, specimen.input, selection) }
		})
	}

	buyer, variant := s.customer(), s.variant("5", 100)
	order, cart := buyer.buy(variant, 1), buyer.cart(line(variant, 1))
	handle := s.staff.node(variant, "... on Variant { product { handle } }").text("product.handle")
	const product, page = `{ title priceRange { min { amount } } variants { nodes { availableForSale } } }`, ` { nodes { id } }`
	for _, read := range []struct {
		name   string
		caller client
		query  string
	}{
		{"node", buyer, `node(id: "` + order + `") { id }`},
		{"viewer", buyer, `viewer { email points addresses { id } cart { id } coupons` + page + ` orders` + page + ` }`},
		{"cart", buyer, `cart(id: "` + cart + `") { ` + cartFields + ` }`},
		{"quoteOrder", buyer, `quoteOrder(input: {cartId: "` + cart + `"}) { total { amount } }`},
		{"order", buyer, `order(id: "` + order + `") { lines { title } payments { id } history { kind } }`},
		{"orderRequest", buyer, `orderRequest(clientMutationId: "never-sent") { status }`},
		{"orders", buyer, `orders` + page},
		{"orders:staff", s.staff, `orders` + page},
		{"orders:unpaid", s.staff, `orders(filter: {status: AWAITING_PAYMENT})` + page},
		{"orders:cancelled", s.staff, `orders(filter: {status: CANCELLED})` + page},
		{"orders:email", s.staff, `orders(filter: {email: "nobody@example.com"})` + page},
		{"orders:placed", s.staff, `orders(filter: {placedBefore: "2020-01-01T00:00:00Z"})` + page},
		{"orders:refundDue", s.staff, `orders(filter: {hasRefundDue: true})` + page},
		{"customers", s.staff, `customers { nodes { email points } }`},
		{"customers:search", s.staff, `customers(filter: {search: "zzz"})` + page},
		{"customers:deleted", s.staff, `customers(filter: {status: DELETED})` + page},
		{"product", s.staff, `product(handle: "` + handle + `") ` + product},
		{"products", s.staff, `products { nodes ` + product + ` }`},
		{"products:price", s.staff, `products(sort: PRICE_DESC, filter: {maxPrice: "50", available: true}) { nodes ` + product + ` }`},
		{"products:soldOut", s.staff, `products(filter: {available: false})` + page},
		{"products:search", s.staff, `products(search: "mug") { nodes ` + product + ` }`},
		{"collection", s.staff, `collection(handle: "none") { id }`},
		{"collections", s.staff, `collections { nodes { products` + page + ` } }`},
		{"coupons", s.staff, `coupons` + page},
		{"flashSales", s.staff, `flashSales` + page},
		{"shippingMethods", buyer, `shippingMethods { id }`},
		{"taxRates", s.staff, `taxRates` + page},
		{"staffKeys", s.staff, `staffKeys` + page},
		{"strayPayments", s.staff, `strayPayments { nodes { reference } }`},
		{"webhooks", s.staff, `webhooks` + page},
	} {
		timeCalls(b, read.name, func() func() answer { return func() answer { return read.caller.query("{" + read.query + "}") } })
	}
}

// timeCalls leaves out the time that prepare takes.
func timeCalls(b *testing.B, name string, prepare func() (call func() answer)) {
	b.Run(name, func(b *testing.B) {
		var took []time.Duration
		for b.Loop() {
			call := prepare()
			began := time.Now()
			result := call()
			took = append(took, time.Since(began))
			require.Equal(b, "OK", result.code(), result.body.Raw)
		}
		slices.Sort(took)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(took[len(took)/2].Seconds()*1000, "median-ms")
	})
}
