package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func init() {
	specimens["updateProfile"] = func(s *shop) specimen {
		return specimen{s.customer(), obj{"firstName": "Given"}, obj{"firstName": "Other"}}
	}
	specimens["requestEmailVerification"] = func(s *shop) specimen { return specimen{caller: s.customer(), input: obj{}} }
}

func (c client) viewer(selection string) answer {
	return c.query("{ viewer { id " + selection + " } }")
}

func (c client) viewerID() string {
	c.t.Helper()
	return c.viewer("").ok().text("id")
}

func TestProfileKeepsWhatIsNotGivenAndClearsWhatIsEmpty(t *testing.T) {
	s := newShop(t)
	customer := s.customer()
	edits := []obj{{"firstName": " Given "}, {"lastName": "Family"}, {"phone": "555 0100"}}

	require.Equal(t, map[string]int{"OK": 3}, tally(race(3, func(i int) answer { return customer.insist("updateProfile", edits[i], "") })))
	cleared := customer.mutate("updateProfile", obj{"phone": ""}, "customer { firstName lastName phone status }").ok()

	require.JSONEq(t, `{"firstName": "Given", "lastName": "Family", "phone": null, "status": "REGISTERED"}`, cleared.Get("customer").Raw)
	customer.mutate("updateProfile", obj{"lastName": strings.Repeat("x", 256)}, "").is("INVALID_INPUT").at("lastName")
	require.Equal(t, "null", s.guest().node(customer.viewerID(), "").ok().Raw)
}

func TestCustomerSearchReadsLittleOfALargeTable(t *testing.T) {
	s := newStoppedShop(t)
	server, tap := s.startTapped()
	s.use(server)
	s.exec(`INSERT INTO customers (email, password_hash, first_name, last_name)
		SELECT md5(n::text) || '@example.com', '', md5('first' || n), md5('last' || n) FROM generate_series(1, 15000) AS n; ANALYZE customers`)
	for word, found := range map[string]int{"nobody": 0, "5q": 0, "a": 20} {
		require.Len(t, s.requireFewPagesRead(tap, "customers", s.staff, `customers(filter: {search: "`+word+`"}) { nodes { id } }`).texts("nodes"), found)
	}
}

func TestStaffListAndFilterCustomers(t *testing.T) {
	s := newShop(t)
	first, second := s.anonymous.register("first_buyer@example.com"), s.anonymous.register("Firstly@example.com")
	second.mutate("updateProfile", obj{"firstName": "Given", "lastName": "Family"}, "").ok()
	a, b, guest := first.viewerID(), second.viewerID(), s.guest().viewerID()
	s.exec("UPDATE customers SET email_verified_at = now(), created_at = '2020-01-01T00:00:00Z' WHERE id = $1", row(a))
	const list = `query($filter: CustomerFilter, $after: String, $first: Int) {
		customers(filter: $filter, after: $after, first: $first) { nodes { id } pageInfo { endCursor hasNextPage } } }`

	for _, scenario := range []struct {
		filter obj
		want   []string
	}{
		{nil, []string{b, a}},
		{obj{"status": "GUEST"}, []string{guest}},
		{obj{"status": "DELETED"}, []string{}},
		{obj{"search": "FIRST"}, []string{b, a}},
		{obj{"search": "first_"}, []string{a}},
		{obj{"search": "%"}, []string{}},
		{obj{"search": `? ' \`}, []string{}},
		{obj{"search": "fam giv"}, []string{b}},
		{obj{"emailVerified": true}, []string{a}},
		{obj{"emailVerified": false}, []string{b}},
		{obj{"createdFrom": "2020-01-01T00:00:00Z"}, []string{b, a}},
		{obj{"createdBefore": "2020-01-01T00:00:00Z"}, []string{}},
		{obj{"createdBefore": time.Now().AddDate(-1, 0, 0)}, []string{a}},
	} {
		require.Equal(t, scenario.want, s.staff.query(list, obj{"filter": scenario.filter}).ok().texts("nodes.#.id"), scenario.filter)
	}

	cursor := s.staff.query(list, obj{"first": 1}).ok().text("pageInfo.endCursor")
	require.Equal(t, []string{a}, s.staff.query(list, obj{"first": 1, "after": cursor}).ok().texts("nodes.#.id"))
	s.staff.query(list, obj{"filter": obj{"search": strings.Repeat("a ", 9)}}).is("INVALID_INPUT")
	first.query(list).is("FORBIDDEN")
	s.anonymous.query(list).is("UNAUTHENTICATED")
}

func TestCustomerListCostsTheSameStatementsAtAnyLength(t *testing.T) {
	s := newStoppedShop(t)
	tapped, tap := s.startTapped()
	s.use(tapped)
	for i := range 4 {
		customer := s.customer()
		customer.mutate("updateProfile", obj{"firstName": fmt.Sprint(i)}, "").ok()
		customer.mutate("addAddress", obj{"address": with(address, obj{"name": fmt.Sprint(i)})}, "").ok()
	}

	s.awaitFirstSweeps("guests")

	var list answer
	statements := tap.during(func() {
		list = s.staff.query(`{ customers { nodes { firstName createdAt points addresses { id } coupons { nodes { id } } pointEntries { nodes { delta } } defaultBillingAddress { address { name } } } } }`).ok()
	}, `FROM "customers" AS "customer" WHERE (password_hash`, `"first_name"`, "saved_addresses", `"points"`, "issued_coupons", "point_entries")

	require.Len(t, statements, 6)
	require.Equal(t, []string{"3", "2", "1", "0"}, list.texts("nodes.#.firstName"))
	require.Equal(t, []string{"3", "2", "1", "0"}, list.texts("nodes.#.defaultBillingAddress.address.name"))
}

func TestEmailsMatchWhateverTheirCaseInAnyScript(t *testing.T) {
	s := newShop(t)
	id := s.anonymous.register("ÄPFEL.Покупатель@Example.com").viewerID()

	require.Equal(t, id, s.anonymous.register("äpfel.покупатель@example.COM").viewerID())
	require.Equal(t, []string{id}, s.staff.query(`{ customers(filter: {search: "äpfel.ПОК"}) { nodes { id } } }`).ok().texts("nodes.#.id"))
}

func TestSweepRemovesExpiredSessionsAndGuestsWithNothing(t *testing.T) {
	s := newShop(t)
	s.exec("INSERT INTO customers SELECT FROM generate_series(1, 250)")
	s.exec("INSERT INTO customers (deleted_at) SELECT now() FROM generate_series(1, 5000)") // so the rest are in a later step
	idle, active, buyer, rewarded, customer := s.guests(2), s.guest(), s.guest(), s.guest(), s.customer()
	buyer.buy(s.variant("5", 1), 1)
	s.exec("INSERT INTO point_balances VALUES ($1, 0)", row(rewarded.viewerID()))
	idle[0].mutate("createCart", obj{}, "").ok()
	s.exec("INSERT INTO account_mails (purpose, expires_at) VALUES ('RESET', now()), ('RESET', now() + '1 hour')")
	kept := []int64{row(active.viewerID()), row(buyer.viewerID()), row(rewarded.viewerID()), row(customer.viewerID())}
	s.exec("UPDATE sessions SET expires_at = now() WHERE customer_id <> $1", kept[0])

	s.runSweep("sessions")
	s.runSweep("mailed tokens")
	eventually(t, "what has expired is gone", func() bool { return s.count("sessions") == 1 && s.count("account_mails") == 1 })
	s.runSweep("guests")
	eventually(t, "the idle guests are gone", func() bool { return s.count("customers WHERE id <> ALL($1) AND deleted_at IS NULL", kept) == 0 })

	require.Equal(t, []int{5004, 0}, []int{s.count("customers"), s.count("carts")})
	active.viewer("").ok()
	idle[0].viewer("").is("UNAUTHENTICATED")
	require.NotContains(t, s.server.output(), "sweep failed")
}
