package e2e

import (
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	// bulkQuery reads whole tables, so it is timed with the bulk commands.
	bulkQuery = "audit"

	productCard = ` { title priceRange { min { amount } } variants { nodes { availableForSale } } }`
	pageOfCards = ` { nodes` + productCard + ` }`
	pageOfIDs   = ` { nodes { id } }`
)

// queries are named after their root field, with any variation after a colon. surveyedQueries fills in each $name.
// Staff send all but the buyer's, since their reads of the catalogue are not cached.
var queries = map[string]struct {
	byBuyer bool
	text    string
}{
	"node":               {true, `node(id: "$order") { id }`},
	"viewer":             {true, `viewer { email points addresses { id } cart { id } coupons` + pageOfIDs + ` orders` + pageOfIDs + ` }`},
	"cart":               {true, `cart(id: "$cart") { ` + cartFields + ` }`},
	"quoteOrder":         {true, `quoteOrder(input: {cartId: "$cart"}) { total { amount } }`},
	"order":              {true, `order(id: "$order") { lines { title } payments { id } history { kind } }`},
	"orderRequest":       {true, `orderRequest(clientMutationId: "$key") { status }`},
	"orders":             {true, `orders` + pageOfIDs},
	"shippingMethods":    {true, `shippingMethods { id }`},
	"orders:staff":       {text: `orders` + pageOfIDs},
	"orders:unpaid":      {text: `orders(filter: {status: AWAITING_PAYMENT})` + pageOfIDs},
	"orders:cancelled":   {text: `orders(filter: {status: CANCELLED})` + pageOfIDs},
	"orders:customer":    {text: `orders(filter: {customerId: "customer_1"})` + pageOfIDs},
	"orders:email":       {text: `orders(filter: {email: "nobody@example.com"})` + pageOfIDs},
	"orders:placed":      {text: `orders(filter: {placedBefore: "2020-01-01T00:00:00Z"})` + pageOfIDs},
	"orders:refundDue":   {text: `orders(filter: {hasRefundDue: true})` + pageOfIDs},
	"customers":          {text: `customers { nodes { email points } }`},
	"customers:search":   {text: `customers(filter: {search: "zzz"})` + pageOfIDs},
	"customers:prefix":   {text: `customers(filter: {search: "ab"})` + pageOfIDs},
	"customers:verified": {text: `customers(filter: {emailVerified: true})` + pageOfIDs},
	"customers:deleted":  {text: `customers(filter: {status: DELETED})` + pageOfIDs},
	"product":            {text: `product(handle: "$product")` + productCard},
	"products":           {text: `products` + pageOfCards},
	"products:price":     {text: `products(sort: PRICE_DESC, filter: {maxPrice: "50", available: true})` + pageOfCards},
	"products:soldOut":   {text: `products(filter: {available: false})` + pageOfIDs},
	"products:tag":       {text: `products(filter: {tags: ["unused"]})` + pageOfIDs},
	"products:vendor":    {text: `products(filter: {vendor: "Nobody"})` + pageOfIDs},
	"products:popular":   {text: `products(sort: TITLE, filter: {vendor: "$vendor"})` + pageOfIDs},
	"products:members":   {text: `products(sort: PRICE_ASC, filter: {collection: "$sixtieth", available: true})` + pageOfIDs},
	"products:search":    {text: `products(search: "mug")` + pageOfCards},
	"collection":         {text: `collection(handle: "$collection") { products` + pageOfCards + ` }`},
	"collections":        {text: `collections { nodes { products` + pageOfIDs + ` } }`},
	"coupons":            {text: `coupons` + pageOfIDs},
	"flashSales":         {text: `flashSales` + pageOfIDs},
	"idempotencyRecords": {text: `idempotencyRecords(clientMutationId: "$key", customerId: "$buyer") { status }`},
	"lockWaits":          {text: `lockWaits { pid }`},
	"taxRates":           {text: `taxRates` + pageOfIDs},
	"staffKeys":          {text: `staffKeys` + pageOfIDs},
	"strayPayments":      {text: `strayPayments { nodes { reference } }`},
	"webhooks":           {text: `webhooks` + pageOfIDs},
	"webhookDeliveries":  {text: `webhookDeliveries(webhookId: "$webhook")` + pageOfIDs},
}

func surveyedQueries(s *shop) map[string]operation[*shop] {
	hook := s.webhook(nil, "product.created")
	buyer, variant, handle, key := s.customer(), s.variant("5", 100), unique(), unique()
	s.collection(handle, s.product(obj{"handle": handle}))
	// Both grow with the shop: a collection of every sixtieth product, and the vendor that is tenth by size.
	sixtieth, members, vendor := unique(), []string{}, ""
	require.NoError(s.t, s.db.QueryRow(s.t.Context(), `SELECT ARRAY(SELECT 'product_' || id FROM products WHERE id % 60 = 0),
		coalesce((SELECT vendor FROM products WHERE vendor <> '' GROUP BY vendor ORDER BY count(*) DESC OFFSET 9 LIMIT 1), 'None')`).Scan(&members, &vendor))
	collection := s.collection(sixtieth)
	for some := range slices.Chunk(members, 1000) {
		s.staff.mutate("addCollectionProducts", obj{"collectionId": collection, "productIds": some}, "").ok()
	}
	s.deliveries(hook.id, "PENDING", 2)
	s.staff.mutate("updateWebhook", obj{"webhookId": hook.id, "enabled": false}, "").ok()
	order := buyer.place(with(orderOf(line(variant, 1)), obj{"clientMutationId": key})).ok().text("order.id")
	filled := strings.NewReplacer("$order", order, "$key", key, "$buyer", buyer.viewerID(), "$cart", buyer.cart(line(variant, 1)),
		"$product", handle, "$collection", handle, "$webhook", hook.id, "$sixtieth", sixtieth, "$vendor", vendor)

	operations := map[string]operation[*shop]{}
	for name, query := range queries {
		operations[name] = func(s *shop) func() {
			caller, text := s.staff, "{"+filled.Replace(query.text)+"}"
			if query.byBuyer {
				caller = caller.as(buyer.token)
			}
			return func() { caller.query(text).ok() }
		}
	}
	return operations
}

func keyedMutations() map[string]operation[*shop] {
	operations := map[string]operation[*shop]{}
	for name, prepare := range specimens {
		operations[name] = func(s *shop) func() {
			s.deleteWebhooks() // a shop can have only so many
			specimen := prepare(s)
			return specimen.caller.mutating(name, specimen.input)
		}
	}
	return operations
}

func (c client) mutating(name string, input obj) func() {
	selection := objectsOf(schema().Mutation.Fields.ForName(name))
	if input == nil {
		return func() { c.query("mutation { " + name + " { " + selection + " userErrors { code } } }").ok() }
	}
	return func() { c.mutate(name, input, selection).ok() }
}

type mailingShop struct {
	*shop
	office *postOffice
}

// account is a new customer's email, and the token that verifies it.
func (s mailingShop) account() (email, token string) {
	email = unique() + "@example.com"
	s.anonymous.register(email)
	return email, s.office.next(email).token()
}

var surveyedCredentials = map[string]operation[mailingShop]{
	"createGuestSession": func(s mailingShop) func() { return func() { s.guest() } },
	"registerCustomer":   func(s mailingShop) func() { return func() { s.customer() } },
	"renewSession":       func(s mailingShop) func() { return s.guest().mutating("renewSession", nil) },
	"logout":             func(s mailingShop) func() { return s.guest().mutating("logout", nil) },
	"deleteAccount":      func(s mailingShop) func() { return s.customer().mutating("deleteAccount", obj{"password": password}) },
	"changePassword": func(s mailingShop) func() {
		return s.customer().mutating("changePassword", obj{"currentPassword": password, "newPassword": newPassword})
	},
	"login": func(s mailingShop) func() {
		email, _ := s.account()
		return func() { s.anonymous.login(email) }
	},
	"verifyEmail": func(s mailingShop) func() {
		_, token := s.account()
		return s.anonymous.mutating("verifyEmail", obj{"token": token})
	},
	"requestPasswordReset": func(s mailingShop) func() {
		email, _ := s.account()
		return s.anonymous.mutating("requestPasswordReset", obj{"email": email})
	},
	"resetPassword": func(s mailingShop) func() {
		email, _ := s.account()
		s.anonymous.mutate("requestPasswordReset", obj{"email": email}, "").ok()
		return s.anonymous.mutating("resetPassword", obj{"token": s.office.next(email).token(), "newPassword": newPassword})
	},
}

// surveyedSubscriptions are timed from the start of a write to the arrival of its update.
var surveyedSubscriptions = map[string]operation[*shop]{
	"stockChanged": func(s *shop) func() {
		buyer, variant := s.guest(), s.variant("5", 10)
		stock := buyer.socket(nil).subscribe(followStock, obj{"id": variant})
		stock.next().ok()
		return stock.after(func() { buyer.buy(variant, 1) })
	},
	"orderUpdated": func(s *shop) func() {
		buyer := s.guest()
		id := buyer.buy(s.variant("5", 1), 1)
		order := buyer.socket(nil).subscribe(followOrder, obj{"id": id})
		order.next().ok()
		return order.after(buyer.mutating("cancelOrder", obj{"orderId": id}))
	},
	"orderRequestUpdated": func(s *shop) func() {
		buyer, input := s.guest(), orderOf(line(s.variant("5", 1), 1))
		return buyer.socket(nil).subscribe(followRequest, obj{"key": input["clientMutationId"]}).after(buyer.mutating("placeOrder", input))
	},
}

func (s stream) after(write func()) func() {
	time.Sleep(200 * time.Millisecond) // a subscription rests after each read, and does not say when it has done so
	return func() {
		write()
		s.next().ok()
	}
}

var surveyedWebhooks = map[string]operation[stripeShop]{
	"webhook:stripe": func(s stripeShop) func() {
		_, intent := s.started()
		paid := s.fake.Pay(intent)
		return func() { s.deliver(paid) }
	},
	// From the start of an order to the arrival of its event.
	"webhook:delivery": func(s stripeShop) func() {
		s.deleteWebhooks()
		buyer, variant, hook := s.guest(), s.variant("5", 1), s.webhook(nil, "order.placed")
		return func() {
			buyer.buy(variant, 1)
			hook.next()
		}
	},
}

func (s *shop) deleteWebhooks() {
	for _, id := range s.staff.query("{ webhooks(first: 250) { nodes { id } } }").ok().texts("nodes.#.id") {
		s.staff.mutate("deleteWebhook", obj{"webhookId": id}, "").ok()
	}
}

func surveyedCommands() map[string]operation[*shop] {
	var started *server
	return map[string]operation[*shop]{
		"oncecart:schema":    running("schema"),
		"oncecart:skip-ids":  running("skip-ids"),
		"oncecart:staff-key": running("staff-key"),
		// Three new variants.
		"oncecart:import": func(s *shop) func() {
			mug, jug := unique(), unique()
			file := strings.NewReplacer("mug", mug, "MUG", mug, "jug", jug, "JUG", jug).Replace(mugs)
			return func() { s.mustLoad(file) }
		},
		// Until it is ready.
		"oncecart:serve": func(s *shop) func() {
			if started != nil {
				started.stop(syscall.SIGTERM)
			}
			return func() { started = s.start() }
		},
	}
}

func running(args ...string) operation[*shop] {
	return func(s *shop) func() { return func() { s.must(args...) } }
}
