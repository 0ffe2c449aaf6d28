package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// corruption is a statement that breaks an invariant, the statement that mends it, and words of that invariant.
type corruption struct{ invariant, harm, mend string }

func (s *shop) auditCatches(corruptions ...corruption) {
	s.t.Helper()
	for _, corruption := range corruptions {
		s.exec(corruption.harm)
		output, err := s.run("audit")
		require.Error(s.t, err, corruption.harm)
		require.Regexp(s.t, "BROKEN .*"+corruption.invariant, output, corruption.harm)
		s.exec(corruption.mend)
	}
}

func TestAuditCatchesCorruptedOrders(t *testing.T) {
	s := newShop(t)
	buyer, variant := s.guest(), s.variant("5", 10)
	buyer.buy(variant, 2)
	buyer.buy(variant, 1)

	s.auditCatches(
		corruption{"stock equals its history", "UPDATE variants SET stock = stock + 1", "UPDATE variants SET stock = stock - 1"},
		corruption{"totals equal", "UPDATE order_lines SET unit_price = 501", "UPDATE order_lines SET unit_price = 500"},
		corruption{"totals equal", "UPDATE order_lines SET total = total + 1", "UPDATE order_lines SET total = total - 1"},
		corruption{"returned its stock", "UPDATE orders SET status = 'CANCELLED'", "UPDATE orders SET status = 'AWAITING_PAYMENT'"},
		corruption{"one order", "UPDATE idempotency_records SET object_id = -object_id", "UPDATE idempotency_records SET object_id = -object_id"},
		corruption{"one order",
			"ALTER TABLE orders DROP CONSTRAINT orders_key; DELETE FROM idempotency_records; UPDATE orders SET key = 'same'",
			"UPDATE orders SET key = id"},
	)
}
