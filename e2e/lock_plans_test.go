package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

var takesRowLocks = regexp.MustCompile(`FOR (NO KEY UPDATE|KEY SHARE|UPDATE)|^(UPDATE|DELETE) `)

// A statement that locks what it scans would stop the shop once its table is large.
func TestEveryLockingStatementUsesAnIndex(t *testing.T) {
	s := newShop(t, "ONCECART_DEMO=true")
	server, tap := s.startTapped()
	s.use(server)
	statements := tap.during(func() {
		for name, specimenOf := range specimens {
			specimen := specimenOf(s)
			specimen.caller.mutate(name, specimen.input, "").ok()
		}
	}, "UPDATE", "DELETE", "SHARE")
	slices.Sort(statements)
	statements = slices.DeleteFunc(slices.Compact(statements), func(sql string) bool {
		// River's statements are its own, and the archiver finds its rows by page.
		return !takesRowLocks.MatchString(sql) || strings.Contains(sql, "river_") || strings.Contains(sql, "ctid")
	})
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

// scannedWhole lists the tables that a plan reads without a condition on an index.
func scannedWhole(node gjson.Result) (tables []string) {
	table := node.Get("Relation Name").String()
	if strings.HasSuffix(node.Get("Node Type").String(), "Scan") && table != "" && !node.Get("Index Cond").Exists() && !node.Get("Recheck Cond").Exists() {
		tables = append(tables, table)
	}
	for _, child := range node.Get("Plans").Array() {
		tables = append(tables, scannedWhole(child)...)
	}
	return tables
}
