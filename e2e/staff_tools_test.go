package e2e

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

func (c client) records(variables obj) answer {
	return c.query(`query($key: String!, $customer: ID) { idempotencyRecords(clientMutationId: $key, customerId: $customer) {
		mutation status objectNumber userErrors { code } traceId archived } }`, variables)
}

func TestStaffLookUpAKey(t *testing.T) {
	s := newShop(t)
	buyer, variant := s.guest(), s.variant("5", 1)
	refused := orderOf(line(variant, 2))
	key := refused["clientMutationId"]
	buyer.placeTraced(refused, sentTraceID).is("OUT_OF_STOCK")
	s.exec("UPDATE idempotency_records SET created_at = now() - interval '8 days' WHERE key = $1", key)
	s.restartSweeps()
	eventually(t, "the record is archived", func() bool { return s.count("idempotency_archive") == 1 })
	buyer = buyer.via(s.server)
	cart := buyer.mutate("createCart", obj{"clientMutationId": key}, "cart { id }").ok().text("cart.id")

	found := s.staff.records(obj{"key": key, "customer": buyer.viewerID()}).ok()

	require.JSONEq(t, fmt.Sprintf(`[
		{"mutation": "placeOrder", "status": "FAILED", "objectNumber": null, "userErrors": [{"code": "OUT_OF_STOCK"}], "traceId": %q, "archived": true},
		{"mutation": "createCart", "status": "SUCCEEDED", "objectNumber": "%d", "userErrors": [], "traceId": %q, "archived": false}]`,
		sentTraceID, row(cart), found.text("1.traceId")), found.Raw)
	require.Empty(t, s.staff.records(obj{"key": key}).ok().Array(), "staff did not send it")
	own := s.givePoints(s.customers(1)[0], 1).ok().text("clientMutationId")
	require.Equal(t, []string{"adjustPoints"}, s.staff.records(obj{"key": own}).ok().texts("#.mutation"))
	s.staff.records(obj{"key": key, "customer": variant}).is("INVALID_INPUT")
	s.staff.records(obj{"key": "a NUL \x00 in it"}).is("INVALID_INPUT")
	buyer.records(obj{"key": key, "customer": buyer.viewerID()}).is("FORBIDDEN")
}

func TestStaffSeeWhoBlocksWhom(t *testing.T) {
	s := newShop(t, withMetrics)
	const query = `{ lockWaits { pid blockedBy state statement transactionStartedAt waitingSince lockType table } }`
	s.variant("5", 1)
	require.Empty(t, s.staff.query(query).ok().Array())
	release := s.hold("SELECT FROM variants WHERE 'Winifred' <> '' FOR UPDATE")
	waited := make(chan error)
	go func() {
		_, err := s.db.Exec(context.Background(), "UPDATE variants SET weight_grams = 700")
		waited <- err
	}()

	var sessions answer
	eventually(t, "the wait shows", func() bool {
		sessions = s.staff.query(query).ok()
		return sessions.text("1.waitingSince") != ""
	})

	require.Equal(t, []string{"SELECT FROM variants WHERE ? <> ? FOR UPDATE", "UPDATE variants SET weight_grams = ?"}, sessions.texts("#.statement"))
	require.Equal(t, []string{"[]", "[" + sessions.text("0.pid") + "]"}, sessions.texts("#.blockedBy"))
	require.Equal(t, []string{"idle in transaction", "active"}, sessions.texts("#.state"))
	require.Equal(t, "variants", sessions.text("1.table"))
	require.Equal(t, 1.0, s.server.metric("lock_waiters"))
	s.guest().query(query).is("FORBIDDEN")
	release()
	require.NoError(t, <-waited)
}
