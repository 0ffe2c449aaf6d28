package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOutageAfterACommitIsRetryable(t *testing.T) {
	s := newShop(t)
	flaky, tap := s.startTapped()
	staff, variant := s.staff.via(flaky), s.variant("5", 10)
	// Only the read for the payload needs the product.
	tap.on(func(sql, _ string) verdict {
		if strings.Contains(sql, "products") {
			return cutBefore
		}
		return pass
	})
	retryable := func(a answer) bool { return a.body.Get("errors.0.extensions.retryable").Bool() }

	input := keyed(obj{"variantId": variant, "delta": 1})
	require.True(t, retryable(staff.mutate("adjustStock", input, "variant { stock }").is("OUTCOME_UNKNOWN")))
	require.True(t, retryable(staff.node(variant, "id").is("BUSY")))

	tap.off()
	require.True(t, staff.mutate("adjustStock", input, "variant { stock }").ok().replayed())
	require.Equal(t, 11, s.stock(variant))
}
