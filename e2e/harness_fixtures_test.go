package e2e

import (
	"crypto/rand"
	"strconv"
	"strings"
)

const (
	password    = "a long enough password"
	orderFields = `order { id number status version remark total { amount currencyCode } }`
)

var address = obj{"name": "Buyer", "line1": "1 Example Street", "city": "Springfield", "countryCode": "US"}

func unique() string { return strings.ToLower(rand.Text()) }

// row is the database's id for a global one.
func row(id string) int64 {
	number, _ := strconv.ParseInt(id[strings.IndexByte(id, '_')+1:], 10, 64)
	return number
}

func (s *shop) guest() client {
	s.t.Helper()
	return s.guests(1)[0]
}

func (s *shop) guests(count int) []client {
	s.t.Helper()
	guests := make([]client, count)
	ask := func() answer {
		return s.anonymous.query(`mutation { createGuestSession { token userErrors { code retryable } } }`)
	}
	for i, session := range race(count, func(int) answer { return retried(ask) }) {
		guests[i] = s.anonymous.as(session.ok().text("token"))
	}
	return guests
}

func (s *shop) customer() client {
	s.t.Helper()
	return s.anonymous.register(unique() + "@example.com")
}

func (c client) register(email string) client {
	c.t.Helper()
	return c.as(c.mutate("registerCustomer", obj{"email": email, "password": password}, "token").ok().text("token"))
}

func (c client) login(email string) client {
	c.t.Helper()
	return c.as(c.mutate("login", obj{"email": email, "password": password}, "token").ok().text("token"))
}

// variant adds a product with one variant, and returns the variant's id. more holds other VariantInput fields.
func (s *shop) variant(price string, stock int, more ...obj) string {
	s.t.Helper()
	variant := with(obj{"price": price, "stock": stock}, append(more, nil)[0])
	return s.staff.mutate("createProduct", obj{"handle": unique(), "title": "Mug", "variants": []obj{variant}},
		"product { variants { nodes { id } } }").ok().text("product.variants.nodes.0.id")
}

func (s *shop) stock(variant string) int {
	s.t.Helper()
	return s.staff.node(variant, "... on Variant { quantityAvailable }").ok().int("quantityAvailable")
}

func (c client) node(id, selection string) answer {
	return c.query(`query($id: ID!) { node(id: $id) { id `+selection+` } }`, obj{"id": id})
}

func line(variant string, quantity int) obj { return obj{"variantId": variant, "quantity": quantity} }

// orderOf is a complete PlaceOrderInput, with its key.
func orderOf(lines ...obj) obj {
	return keyed(obj{"lines": lines, "email": "buyer@example.com", "shippingAddress": address})
}

func (c client) place(input obj) answer { return c.insist("placeOrder", input, orderFields) }

// buy places an order that must succeed, and returns its id.
func (c client) buy(variant string, quantity int) string {
	c.t.Helper()
	return c.place(orderOf(line(variant, quantity))).ok().text("order.id")
}
