package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEachAliasedMutationCounts(t *testing.T) {
	s := newShop(t, "ONCECART_RATE_LIMIT=on")
	var aliases strings.Builder
	for i := range 99 {
		fmt.Fprintf(&aliases, `a%d: cancelOrder(input: {clientMutationId: "short", orderId: "none"}) { replayed } `, i)
	}
	// untilLimited sends a mutation in company with 99 that are refused at once.
	untilLimited := func(c client, mutation string, variables obj) (limited answer, sent int) {
		for sent = 1; sent < 2000; sent++ {
			if limited = c.query(mutation+aliases.String()+"}", variables); limited.code() == "RATE_LIMITED" {
				break
			}
		}
		return limited.is("RATE_LIMITED"), sent
	}
	hasty, neighbour, variant := s.guest(), s.guest(), s.variant("5", 10)

	input := orderOf(line(variant, 1))
	limited, sent := untilLimited(hasty, `mutation($input: PlaceOrderInput!) {
		placeOrder(input: $input) { clientMutationId order { id } userErrors { code retryable retryAfterMs } } `, obj{"input": input})
	require.Less(t, sent, 50)
	require.False(t, limited.body.Get("errors").Exists(), limited.body.Raw)
	require.Equal(t, input["clientMutationId"], limited.text("clientMutationId"))
	require.True(t, limited.Get("userErrors.0.retryable").Bool())
	require.Positive(t, limited.int("userErrors.0.retryAfterMs"))
	hasty.query("{ viewer { id } }").ok()
	neighbour.buy(variant, 1)
	require.Equal(t, 8, s.stock(variant))

	limited, _ = untilLimited(s.staff, `mutation { logout { userErrors { code message } } `, nil)
	require.Contains(t, limited.text("userErrors.0.message"), "from this address")
}

func TestAFloodOfRequestsIsToldWhenToReturn(t *testing.T) {
	s := newShop(t, "ONCECART_RATE_LIMIT=on")
	hasty := s.guest()
	var refusal answer
	var header http.Header
	eventually(t, "the flood is refused", func() bool {
		race(256, func(int) answer { return hasty.post([]byte("not even JSON")) })
		refusal, header = hasty.exchange(http.MethodPost, "", obj{"query": "{ __typename }"}, nil)
		return refusal.status == http.StatusTooManyRequests
	})

	require.True(t, refusal.is("RATE_LIMITED").body.Get("errors.0.extensions.retryable").Bool())
	require.Equal(t, "1", header.Get("Retry-After"))
	s.guest().query("{ __typename }").ok()
}

func inBackground(call func() answer) <-chan answer {
	answered := make(chan answer, 1)
	go func() { answered <- call() }()
	return answered
}

func TestOverloadIsShedAndWritesAndReadsDoNotShutEachOtherOut(t *testing.T) {
	s := newStoppedShop(t, "ONCECART_MAX_WRITES=1", "ONCECART_MAX_READS=1")
	server, tap := s.startTapped()
	s.use(server)
	buyer, variant := s.guest(), s.variant("5", 10)
	isShed := func(body obj) {
		t.Helper()
		shed, header := buyer.exchange(http.MethodPost, "", body, nil)
		require.True(t, shed.is("BUSY").body.Get("errors.0.extensions.retryable").Bool())
		require.Equal(t, http.StatusServiceUnavailable, shed.status)
		require.Equal(t, "1", header.Get("Retry-After"))
	}
	buyer.exchange(http.MethodPost, "", obj{"query": newGuest, "extensions": persisted(newGuest)}, nil)

	awaitStall, release := tap.stall(t, "order_ids")
	placed := inBackground(func() answer { return buyer.place(orderOf(line(variant, 1))) })
	awaitStall()
	isShed(obj{"query": "mutation { that would not parse"})
	isShed(obj{"extensions": persisted(newGuest)})
	require.Equal(t, 10, s.stock(variant))
	release()
	(<-placed).ok()

	awaitStall, release = tap.stall(t, "FROM orders WHERE id = ANY")
	read := inBackground(func() answer { return buyer.node("order_987654321", "") })
	awaitStall()
	isShed(obj{"query": "{ __typename }"})
	buyer.buy(variant, 1)
	release()
	(<-read).ok()
}
