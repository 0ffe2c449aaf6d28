package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

var locksOrIsPrepared = regexp.MustCompile(`FOR (NO KEY UPDATE|KEY SHARE|UPDATE)|^(UPDATE|DELETE) |(ANY|unnest)\(\$\d`)

// A statement that locks what it scans would stop the shop once its table is large. So would a prepared one, whose
// plan is made once, perhaps while the shop is new.
func TestEveryLockingOrPreparedStatementUsesAnIndex(t *testing.T) {
	s := newShop(t, "ONCECART_DEMO=true", "ONCECART_RATE_LIMIT=on")
	server, tap := s.startTapped()
	s.use(server)
	var seen sync.Map
	tap.on(func(sql, transaction string) verdict {
		ofMutation := strings.Contains(transaction, "pg_try_advisory_xact_lock(key)")
		if ofMutation && locksOrIsPrepared.MatchString(sql) && !strings.Contains(sql, "river_") {
			seen.Store(sql, true)
		}
		return pass
	})
	for name, specimenOf := range specimens {
		specimen := specimenOf(s)
		specimen.caller.mutate(name, specimen.input, "").ok()
	}
	buyer, variant := s.customer(), s.variant("5", 9)
	code := s.coupon(obj{"amountOff": "0.10", "requiresClaim": true, "perCustomerLimit": 1})
	s.sale(variant, obj{"perCustomerLimit": 1})
	s.givePoints(buyer, 1)
	buyer.claim(code)
	order := buyer.place(with(orderOfCart(buyer.cart(line(variant, 1))), obj{"couponCode": code, "pointsToSpend": 1})).ok()
	buyer.mutate("cancelOrder", obj{"orderId": order.text("order.id")}, "").ok()
	var statements []string
	for sql := range seen.Range {
		statements = append(statements, sql.(string))
	}
	require.Greater(t, len(statements), 20)

	conn, err := pgx.Connect(t.Context(), s.databaseURL)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), "SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off; SET plan_cache_mode = force_generic_plan")
	require.NoError(t, err)
	for i, sql := range statements {
		prepared, err := conn.Prepare(t.Context(), fmt.Sprint("statement_", i), sql)
		require.NoError(t, err, sql)
		explain := "EXPLAIN (FORMAT JSON) EXECUTE " + prepared.Name
		if count := len(prepared.ParamOIDs); count > 0 {
			explain += "(NULL" + strings.Repeat(", NULL", count-1) + ")"
		}
		var plan string
		require.NoError(t, conn.QueryRow(t.Context(), explain).Scan(&plan), sql)
		assert.Empty(t, scannedWhole(gjson.Get(plan, "0.Plan")), sql)
	}
}

// selective tells an index condition on a value from one such as status = 'ACTIVE'.
var selective = regexp.MustCompile(`\$\d|\.["\w]|unnest|now\(\)|[=<>] '?\d|::(bigint|bytea|timestamp)|= '[^']*[a-z0-9]'`)

// scannedWhole lists the tables that a plan reads without a selective condition on an index.
func scannedWhole(node gjson.Result) (tables []string) {
	table, condition := node.Get("Relation Name").String(), node.Get("Index Cond").String()+node.Get("Recheck Cond").String()
	if strings.HasSuffix(node.Get("Node Type").String(), "Scan") && table != "" && !selective.MatchString(condition) {
		tables = append(tables, table+" "+condition)
	}
	for _, child := range node.Get("Plans").Array() {
		tables = append(tables, scannedWhole(child)...)
	}
	return tables
}

// requireFewPagesRead sends a query for a list, newest first, whose statements must each read under a quarter of an analysed table.
func (s *shop) requireFewPagesRead(tap *wiretap, table string, caller client, query string) (listed answer) {
	s.t.Helper()
	pages := s.count("(SELECT generate_series(1, relpages) FROM pg_class WHERE relname = $1) AS pages", table)
	statements := tap.during(func() { listed = caller.query("{" + query + "}").ok() }, "id DESC", `"id" DESC`)
	statements = slices.DeleteFunc(statements, func(sql string) bool { return strings.Contains(sql, "river_") })
	require.NotEmpty(s.t, statements)
	conn, err := s.db.Acquire(s.t.Context())
	require.NoError(s.t, err)
	defer conn.Release()
	_, err = conn.Exec(s.t.Context(), "SET random_page_cost = 4") // PostgreSQL's default, under which the primary key tempts it most
	require.NoError(s.t, err)
	for _, sql := range statements {
		var plan string
		require.NoError(s.t, conn.QueryRow(s.t.Context(), "EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) "+sql).Scan(&plan))
		read := gjson.Get(plan, "0.Plan.Shared Hit Blocks").Int() + gjson.Get(plan, "0.Plan.Shared Read Blocks").Int()
		assert.Less(s.t, int(read), pages/4, "%s\n%s", query, plan)
	}
	return listed
}
