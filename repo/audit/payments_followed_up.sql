-- the reconciler has every open payment and pending refund on its list
SELECT format('payment %s of order_%s is unfinished and never due', position, order_id)
FROM payments
WHERE due_at IS NULL AND (state IN ('PENDING', 'PROCESSING') OR (order_id, position) IN (
  SELECT order_id, payment FROM refunds, jsonb_to_recordset(parts) AS part (payment int, status text) WHERE status = 'PENDING'))
