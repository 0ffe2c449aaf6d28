package e2e

import (
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"
)

func TestNoRowCanLoseItsOrderOrVariant(t *testing.T) {
	s := newShop(t)
	s.guest().buy(s.variant("5", 9), 1)
	copyLine := func(change string) string {
		return `INSERT INTO order_lines SELECT (json_populate_record(line, '` + change + `')).* FROM order_lines AS line WHERE position = 0`
	}
	s.exec("BEGIN; " + copyLine(`{"position": 1}`) + "; ROLLBACK")
	for _, sql := range []string{
		copyLine(`{"order_id": 999}`), copyLine(`{"position": 1, "variant_id": 999}`),
		"UPDATE order_lines SET order_id = 999", "UPDATE order_lines SET variant_id = 999",
		"UPDATE orders SET id = 999", "DELETE FROM orders", "TRUNCATE orders CASCADE",
		"UPDATE variants SET id = DEFAULT", "DELETE FROM variants", "TRUNCATE products CASCADE",
		"INSERT INTO stock_movements (variant_id, delta, reason) VALUES (999, 1, 'SET')",
		"INSERT INTO stock_movements (variant_id, order_id, delta, reason) VALUES (1, 999, 1, 'RELEASED')",
		"UPDATE stock_movements SET order_id = 999", "UPDATE stock_movements SET variant_id = 999",
	} {
		_, err := s.db.Exec(t.Context(), sql)
		var refusal *pgconn.PgError
		require.ErrorAs(t, err, &refusal, sql)
		require.Contains(t, refusal.Message, "missing order or variant", sql)
	}
}
