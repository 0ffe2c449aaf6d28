package e2e

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const formatsDir = "testdata/formats"

var writeFormat = flag.String("write-format", "", "Write today's format to "+formatsDir+" under this `name`, such as v1, before testing them all.")

// ledger is what a shop showed of its trade, in ways that the passing of time does not change.
type ledger struct {
	// Answers are to staff's queries.
	Answers map[string]json.RawMessage
	// Order is the input, with its key, by which the customer with this Email bought OrderID.
	Email, OrderID string
	Order          obj
	Variant        string
	Rows           map[string]int
}

// trade does some of everything through the API, and leaves no order open to expire.
func (s *shop) trade() ledger {
	l := ledger{Email: "regular@example.com", Answers: map[string]json.RawMessage{}}
	customer := s.anonymous.register(l.Email)
	customer.saveAddress(obj{"address": with(address, obj{"name": "Zoë O'Hara 陳"})})
	s.givePoints(customer, 500).ok()
	s.taxRate(obj{"countryCode": "US", "percent": "8.25"})
	product := s.product(obj{"title": "Crème Brûlée Torch", "variants": []obj{{"price": "19.99", "stock": 50, "sku": "TORCH-1"}}})
	l.Variant = s.variantsOf(product)[0]
	s.collection("kitchen", product)
	s.sale(s.variant("10", 20), nil)
	coupon := s.coupon(obj{"amountOff": "5", "requiresClaim": true})
	customer.claim(coupon).ok()
	customer.cart(line(l.Variant, 1))

	l.Order = with(orderOf(line(l.Variant, 3)), obj{"couponCode": coupon, "pointsToSpend": 100, "remark": "Ring twice.\n\tThen \\ wait."})
	placed := customer.place(l.Order).ok()
	l.OrderID = placed.text("order.id")
	s.record(l.OrderID, placed.text("order.total.amount")).ok()
	s.fulfill(l.OrderID, obj{"trackingNumber": "1Z999"}).ok()
	s.refund(l.OrderID, obj{"amount": "7.50"}).ok()
	guest, queued := s.guest(), orderOf(line(l.Variant, 2))
	guest.enqueue(queued).ok()
	cancelled := guest.outcome(queued).text("order.id")
	guest.insist("cancelOrder", obj{"orderId": cancelled}, "").ok()
	guest.place(orderOf(line(l.Variant, 99))).is("OUT_OF_STOCK")

	const order = `... on Order { number status paymentStatus fulfillmentStatus accessToken email remark couponCode pointsSpent createdAt
		shippingAddress { name city } lines { title quantity total { amount } } discount { amount } tax { amount } total { amount currencyCode }
		payments { state amount { amount } } refunds { status amount { amount } } fulfillments { trackingNumber } }`
	for _, query := range []string{
		`{ node(id: "` + l.OrderID + `") { ` + order + ` } }`,
		`{ node(id: "` + cancelled + `") { ` + order + ` } }`,
		`{ node(id: "` + customer.viewerID() + `") { ... on Customer { email points defaultShippingAddress { address { name } } } } }`,
		`{ products(search: "creme") { nodes { title variants { nodes { sku price { amount } quantityAvailable } } } } }`,
		`{ collection(handle: "kitchen") { products { nodes { title } } } }`,
		`{ coupons { nodes { code claims uses } } }`,
	} {
		l.Answers[strings.Join(strings.Fields(query), " ")] = json.RawMessage(s.staff.query(query).ok().Raw)
	}
	return l
}

// matches checks that the shop still shows what the ledger's did, and that its passwords and keys still work.
func (s *shop) matches(l ledger) {
	for query, want := range l.Answers {
		assert.JSONEq(s.t, string(want), s.staff.query(query).ok().Raw, query)
	}
	customer := s.anonymous.login(l.Email)
	again := customer.place(l.Order).ok()
	require.True(s.t, again.replayed())
	require.Equal(s.t, l.OrderID, again.text("order.id"))
	customer.buy(l.Variant, 1)
}

// rows counts the rows of each table, but for the job queue's, which come and go.
func (s *shop) rows() map[string]int {
	found, _ := s.db.Query(s.t.Context(), `SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename NOT LIKE 'river%'`)
	tables, err := pgx.CollectRows(found, pgx.RowTo[string])
	require.NoError(s.t, err)
	counts := map[string]int{}
	for _, table := range tables {
		counts[table] = s.count(table)
	}
	return counts
}

func writeTodaysFormat(t *testing.T, path string) {
	s := shopOn(t, newDatabase(t, "template1"))
	s.use(s.start())
	l := s.trade()
	s.server.stop(syscall.SIGTERM)
	l.Rows = s.rows()
	text, err := json.MarshalIndent(l, "", "  ")
	require.NoError(t, err)
	require.NoError(t, os.MkdirAll(formatsDir, 0o755))
	require.NoError(t, os.WriteFile(path+".json", append(text, '\n'), 0o644))
	require.NoError(t, os.RemoveAll(path+".dump"))
	s.must("backup", path+".dump")
}

func TestEveryReleasedFormatIsWholeAfterMigration(t *testing.T) {
	t.Parallel()
	if *writeFormat != "" {
		writeTodaysFormat(t, filepath.Join(formatsDir, *writeFormat))
	}
	dumps, _ := filepath.Glob(formatsDir + "/*.dump")
	require.NotEmpty(t, dumps)

	for _, dump := range dumps {
		t.Run(filepath.Base(dump), func(t *testing.T) {
			var l ledger
			text, err := os.ReadFile(strings.TrimSuffix(dump, ".dump") + ".json")
			require.NoError(t, err)
			require.NoError(t, json.Unmarshal(text, &l))
			s := shopOn(t, newDatabase(t, "template1"))

			s.must("restore", dump)

			now := s.rows()
			for table, then := range l.Rows {
				assert.GreaterOrEqual(t, now[table], then, "rows of %s", table)
			}
			s.use(s.start())
			s.matches(l)
			s.relayed("webhooks")
			s.must("audit")
		})
	}
}
