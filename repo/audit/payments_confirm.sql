-- an order is confirmed only when paid in full, and none that is paid in full still waits
SELECT format('order_%s is %s with %s of %s paid', id, status, paid, total)
FROM orders
WHERE status IN ('CONFIRMED', 'COMPLETED') AND paid < total OR status = 'AWAITING_PAYMENT' AND paid - refunded - charged_back >= total
