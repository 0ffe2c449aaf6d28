package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestOrderFilters(t *testing.T) {
	s := newShop(t)
	customer, guest, variant := s.customer(), s.guest(), s.variant("10", 10)
	byAnn := func() obj { return with(orderOf(line(variant, 1)), obj{"email": "Ann@example.com"}) }
	overpaid, unpaid, other := customer.place(byAnn()).ok().text("order.id"), customer.place(byAnn()).ok().text("order.id"), guest.buy(variant, 1)
	s.record(overpaid, "11").ok()
	s.exec("UPDATE orders SET created_at = created_at - interval '2 days' WHERE id = $1", row(overpaid))
	yesterday := time.Now().Add(-24 * time.Hour)
	list := func(c client, filter obj) answer {
		return c.query(`query($filter: OrderFilter) { orders(filter: $filter) { nodes { id } } }`, obj{"filter": filter})
	}

	for _, test := range []struct {
		filter obj
		want   []string
	}{
		{obj{"status": "CONFIRMED"}, []string{overpaid}},
		{obj{"status": "AWAITING_PAYMENT"}, []string{other, unpaid}},
		{obj{"email": " ann@EXAMPLE.com"}, []string{unpaid, overpaid}},
		{obj{"email": "ann@example.com", "hasRefundDue": false}, []string{unpaid}},
		{obj{"email": "' OR ''='?"}, []string{}},
		{obj{"customerId": guest.viewerID()}, []string{other}},
		{obj{"number": "#1002"}, []string{unpaid}},
		{obj{"number": "none"}, []string{}},
		{obj{"placedFrom": yesterday}, []string{other, unpaid}},
		{obj{"placedBefore": yesterday}, []string{overpaid}},
		{obj{"hasRefundDue": true}, []string{overpaid}},
	} {
		require.Equal(t, test.want, list(s.staff, test.filter).ok().texts("nodes.#.id"), test.filter)
	}
	require.Equal(t, guest.viewerID(), s.staff.node(other, "... on Order { customerId }").text("customerId"))
	require.Empty(t, list(guest, obj{"email": "ann@example.com"}).ok().texts("nodes"), "a filter shows no one else's orders")
	list(s.staff, obj{"email": "a\x00"}).is("INVALID_INPUT")

	page := customer.query(`{ viewer { orders(first: 1) { nodes { id } pageInfo { endCursor } } } }`).ok()
	require.Equal(t, []string{unpaid}, page.texts("orders.nodes.#.id"))
	page = customer.query(`query($after: String) { viewer { orders(after: $after) { nodes { id } } } }`, obj{"after": page.text("orders.pageInfo.endCursor")})
	require.Equal(t, []string{overpaid}, page.ok().texts("orders.nodes.#.id"))
}

func TestOrderFiltersReadLittleOfALargeTable(t *testing.T) {
	s := newStoppedShop(t)
	server, tap := s.startTapped()
	s.use(server)
	regular, passerby := s.guest(), s.guest()
	regularID := regular.viewerID()
	// The oldest third are one buyer's and completed, and the 3,000 after them are unpaid. They have no lines, which the audit would mind.
	s.corrupted = true
	passerby.buy(s.variant("0", 1), 1)
	s.exec(`INSERT INTO orders SELECT (copy).* FROM orders AS first, generate_series(2, 15000) AS n, jsonb_populate_record(first,
		jsonb_build_object('id', n, 'key', n) || CASE
			WHEN n <= 5000 THEN jsonb_build_object('status', 'COMPLETED', 'owner_id', $1::bigint)
			WHEN n > 8000 THEN jsonb_build_object('email', n % 2000 || '@example.com')
			ELSE jsonb_build_object('email', 'waiting@example.com', 'status', 'AWAITING_PAYMENT', 'expires_at', now() + '1h') END) AS copy`, row(regularID))
	s.exec("ANALYZE orders")

	const page = "{ nodes { id } }"
	for _, test := range []struct {
		caller client
		query  string
		found  int
	}{
		{regular, `orders` + page, 20},
		{regular, `viewer { orders` + page + ` }`, 20},
		{s.staff, `orders(filter: {customerId: "` + regularID + `"})` + page, 20},
		{s.staff, `orders(filter: {status: COMPLETED})` + page, 20},
		{s.staff, `orders(filter: {status: AWAITING_PAYMENT})` + page, 20},
		{s.staff, `orders(filter: {email: "7@example.com"})` + page, 4},
		{s.staff, `orders(filter: {email: "waiting@example.com"})` + page, 20},
		{s.staff, `orders(filter: {status: CONFIRMED, email: "7@example.com"})` + page, 4},
		{s.staff, `orders(filter: {status: CONFIRMED, hasRefundDue: true})` + page, 0},
		{s.staff, `orders(filter: {placedBefore: "2020-01-01T00:00:00Z"})` + page, 0},
	} {
		listed := s.requireFewPagesRead(tap, "orders", test.caller, test.query)
		require.Len(t, append(listed.texts("nodes"), listed.texts("orders.nodes")...), test.found, test.query)
	}
}

func TestOrderListsTakeAFixedNumberOfStatements(t *testing.T) {
	s := newShop(t)
	tapped, tap := s.startTapped()
	variant := s.variant("10", 10)
	for _, customer := range s.customers(4) {
		s.record(customer.buy(variant, 1), "10").ok()
	}

	var listed answer
	statements := tap.during(func() {
		listed = s.staff.via(tapped).query(`{ customers(first: 5) { nodes { orders(first: 5) { nodes { payments { state } refunds { id } } } } } }`).ok()
	}, "refunds", "LATERAL")
	require.Equal(t, []string{"SUCCEEDED", "SUCCEEDED", "SUCCEEDED", "SUCCEEDED"}, listed.texts("nodes.#.orders.nodes.0.payments.0.state"))
	require.Len(t, statements, 2)
}
