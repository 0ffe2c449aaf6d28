package repo

// lockFreeOrders locks those of some orders that nobody holds, and lists them. A sweep can leave the rest to its next run.
const lockFreeOrders = `SELECT array_agg(id) FROM (SELECT id FROM orders WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE SKIP LOCKED) AS free`

// claimDuePayments takes up to $1 payments for the reconciler by putting their next check off, which is both the lease
// and the retry: $2 seconds, doubling each time up to $3. It alone writes payments without their orders' locks.
const claimDuePayments = `UPDATE payments
	SET checks = checks + 1, due_at = now() + make_interval(secs => least($2::float8 * 2 ^ least(checks, 20), $3::float8))
	WHERE (order_id, position) IN (
		SELECT order_id, position FROM payments WHERE due_at <= now() ORDER BY due_at LIMIT $1 FOR NO KEY UPDATE SKIP LOCKED)
	RETURNING order_id, position, due_at`
