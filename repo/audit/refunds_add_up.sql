-- refunds equal their parts, and a payment has returned just those that did not fail
WITH parts AS (
  SELECT order_id, position, part.* FROM refunds, jsonb_to_recordset(parts) AS part (payment int, amount bigint, status text)
)
SELECT format('refund %s of order_%s is for %s, and its parts for %s', position, order_id, amount, coalesce(drawn, 0))
FROM refunds LEFT JOIN (SELECT order_id, position, sum(amount) AS drawn FROM parts GROUP BY 1, 2) AS whole USING (order_id, position)
WHERE amount <> coalesce(drawn, 0)
UNION ALL
SELECT format('payment %s of order_%s shows %s refunded, and its refunds give %s', position, order_id, refunded, coalesce(drawn, 0))
FROM payments FULL JOIN (
  SELECT order_id, payment AS position, sum(amount) AS drawn FROM parts WHERE status <> 'FAILED' GROUP BY 1, 2
) AS returned USING (order_id, position)
WHERE refunded IS DISTINCT FROM coalesce(drawn, 0)
