package e2e

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

func init() {
	specimens["eraseCustomer"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"customerId": s.guest().viewerID()}, obj{"customerId": "customer_0"}}
	}
}

// tablesWith searches the whole database for a text, so that it also covers tables that are added later.
func (s *shop) tablesWith(text string) (found []string) {
	s.t.Helper()
	rows, _ := s.db.Query(s.t.Context(), "SELECT quote_ident(tablename) FROM pg_tables WHERE schemaname = 'public' ORDER BY 1")
	tables, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(s.t, err)
	for _, table := range tables {
		if s.count(table+" AS whole WHERE strpos(whole::text, $1) > 0", text) > 0 {
			found = append(found, table)
		}
	}
	return found
}

func TestDeletionErasesPersonalDataAndKeepsTheBooks(t *testing.T) {
	post := newPostOffice(t)
	s := newShop(t, post.env...)
	const mark, email = "personal-mark", "personal-mark@example.com"
	home := obj{"name": mark, "line1": mark, "line2": mark, "city": mark, "postalCode": mark, "phone": mark, "region": "OR", "countryCode": "US"}
	customer := s.anonymous.register(email)
	id, elsewhere := customer.viewerID(), s.anonymous.login(email)
	post.next(email)
	customer.mutate("updateProfile", obj{"firstName": mark, "lastName": mark, "phone": mark}, "").ok()
	customer.saveAddress(obj{"address": home})
	s.staff.mutate("adjustPoints", obj{"customerId": id, "delta": 5, "note": mark}, "").ok()
	order := customer.place(with(orderOf(line(s.variant("5", 10), 2)), obj{"email": email, "shippingAddress": home, "billingAddress": home, "remark": mark})).ok().text("order.id")
	cart := customer.mutate("createCart", obj{}, "cart { id }").ok().text("cart.id")
	customer.mutate("updateCart", obj{"cartId": cart, "email": email, "shippingAddress": home, "billingAddress": home}, "").ok()

	customer.mutate("deleteAccount", obj{"password": "not the password"}, "").is("INVALID_CREDENTIALS").at("password")
	customer.mutate("deleteAccount", obj{}, "").is("INVALID_CREDENTIALS")
	customer.mutate("deleteAccount", obj{"password": password}, "").is("INVALID_STATE")
	customer.mutate("cancelOrder", obj{"orderId": order}, "").ok()
	require.Subset(t, s.tablesWith(mark), []string{"carts", "customers", "orders", "point_entries", "saved_addresses"})
	for range 2 {
		customer.mutate("deleteAccount", obj{"password": password}, "").ok()
	}

	require.Empty(t, s.tablesWith(mark))
	require.NotContains(t, s.server.output(), mark)
	kept := s.staff.node(order, "... on Order { total { amount } shippingAddress { name region countryCode } }").ok()
	require.Equal(t, "10.00", kept.text("total.amount"))
	require.JSONEq(t, `{"name": "", "region": "OR", "countryCode": "US"}`, kept.Get("shippingAddress").Raw)
	require.Equal(t, "DELETED", s.staff.node(id, "... on Customer { status }").ok().text("status"))
	elsewhere.viewer("").is("UNAUTHENTICATED")
	s.anonymous.mutate("login", obj{"email": email, "password": password}, "").is("INVALID_CREDENTIALS")
	require.NotEqual(t, id, s.anonymous.register(email).viewerID())

	s.auditCatches(corruption{"deleted customer", "UPDATE orders SET email = 'buyer@example.com'", "UPDATE orders SET email = ''"})
}

func TestDeletionWaitsForAQueuedOrder(t *testing.T) {
	s := newShop(t)
	guest := s.guest()
	settle := s.pauseQueue()
	guest.mutate("placeOrderAsync", orderOf(line(s.variant("5", 1), 1)), "").ok()

	guest.mutate("deleteAccount", obj{}, "").is("INVALID_STATE")
	require.Equal(t, []string{"order_queue"}, s.tablesWith("buyer@example.com"))

	settle()
	eventually(t, "the order is placed", func() bool { return s.count("orders") == 1 })
	guest.mutate("cancelOrder", obj{"orderId": guest.query("{ orders { nodes { id } } }").text("nodes.0.id")}, "").ok()
	guest.mutate("deleteAccount", obj{}, "").ok()
	require.Empty(t, s.tablesWith("buyer@example.com"))
}

func TestDeletionRacingWithAnOrderLetsOnlyOneThrough(t *testing.T) {
	s := newShop(t)
	slow, tap := s.startTapped()
	guest, input := s.guest(), orderOf(line(s.variant("5", 10), 1))
	awaitCommit, proceed := tap.stallCommitOf(t, `INSERT INTO "orders"`)
	placed, deleted := make(chan answer, 1), make(chan answer, 1)
	go func() { placed <- guest.via(slow).place(input) }()
	awaitCommit()

	go func() { deleted <- guest.mutate("deleteAccount", obj{}, "") }()
	eventually(t, "the deletion waits or ends", func() bool {
		return len(deleted) > 0 || s.lockWaits() > 0
	})
	proceed()

	(<-placed).ok()
	(<-deleted).is("INVALID_STATE")
}

func TestStaffEraseAGuest(t *testing.T) {
	s := newShop(t)
	guest := s.guest()
	id := guest.viewerID()
	guest.mutate("cancelOrder", obj{"orderId": guest.buy(s.variant("5", 1), 1)}, "").ok()

	require.Equal(t, "DELETED", s.staff.mutate("eraseCustomer", obj{"customerId": id}, "customer { status }").ok().text("customer.status"))

	require.Empty(t, s.tablesWith("buyer@example.com"))
	guest.viewer("").is("UNAUTHENTICATED")
	for _, unknown := range []string{"customer_99", "order_1", "nonsense"} {
		s.staff.mutate("eraseCustomer", obj{"customerId": unknown}, "").is("NOT_FOUND").at("customerId")
	}
}
