package repo

// A sweep waits for no order, since it can leave one to its next run. Both statements take orders' ids, and list those that they locked.
const (
	lockFreeOrders = `SELECT array_agg(id) FROM (SELECT id FROM orders WHERE id = ANY($1) ` + unlessHeld + `) AS free`
	// lockUnhinderedOrders also locks every row that calling an order off changes, and leaves out an order if one is held.
	lockUnhinderedOrders = `SELECT array_agg(id) FROM (SELECT id FROM orders WHERE id = ANY($1)
		AND (points_taken = 0 OR EXISTS (SELECT FROM point_balances WHERE id = owner_id ` + unlessHeld + `))
		AND (coupon_id IS NULL OR EXISTS (SELECT FROM coupons WHERE id = coupon_id ` + unlessHeld + `))
		AND NOT EXISTS (SELECT FROM order_lines WHERE order_id = orders.id AND (
			took_stock AND NOT EXISTS (SELECT FROM variants WHERE id = variant_id ` + unlessHeld + `)
			OR flash_sale_id IS NOT NULL AND NOT EXISTS (SELECT FROM flash_sales WHERE id = flash_sale_id ` + unlessHeld + `)))
		` + unlessHeld + `) AS free`

	unlessHeld = "FOR NO KEY UPDATE SKIP LOCKED"
)

// claimDuePayments takes up to $1 payments for the reconciler by putting their next check off, which is both the lease
// and the retry: $2 seconds, doubling each time up to $3. It alone writes payments without their orders' locks.
const claimDuePayments = `UPDATE payments
	SET checks = checks + 1, due_at = now() + make_interval(secs => least($2::float8 * 2 ^ least(checks, 20), $3::float8))
	WHERE (order_id, position) IN (
		SELECT order_id, position FROM payments WHERE due_at <= now() ORDER BY due_at LIMIT $1 ` + unlessHeld + `)
	RETURNING order_id, position, due_at`
