package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRetryStormIsServedFromRedis(t *testing.T) {
	s := newShop(t)
	buyer, variant := s.guest(), s.variant("5", 10)
	input := orderOf(line(variant, 1))
	order := buyer.place(input).ok().text("order.id")

	// With the records out of reach only Redis can answer. It is asked only just after a replay.
	eventually(t, "a replay is answered without the records", func() bool {
		require.True(t, buyer.place(input).ok().replayed())
		defer s.hold("LOCK idempotency_records")()
		replay, changed := buyer.mutate("placeOrder", input, orderFields), buyer.mutate("placeOrder", with(input, obj{"remark": "other"}), "")
		return replay.text("order.id") == order && changed.code() == "IDEMPOTENCY_KEY_REUSED"
	})

	require.False(t, s.guest().place(input).ok().replayed(), "the cache is scoped to the caller")
	buyer.place(input).ok()
	s.exec("DELETE FROM sessions")
	buyer.mutate("placeOrder", input, "").is("UNAUTHENTICATED")
}
