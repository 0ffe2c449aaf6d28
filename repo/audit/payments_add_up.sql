-- an order's money equals its payments, and its refund due follows from them
SELECT format('order_%s shows %s paid, %s refunded, %s charged back and %s due, which its payments do not give', id, paid, refunded, charged_back, refund_due)
FROM orders
LEFT JOIN (
  SELECT order_id AS id, sum(amount) AS received, sum(refunded) AS returned, sum(least(amount - refunded, (
    SELECT coalesce(sum(dispute.amount), 0) FROM jsonb_to_recordset(disputes) AS dispute (amount bigint, withdrawn boolean, reinstated boolean)
    WHERE withdrawn AND NOT reinstated))) AS taken
  FROM payments WHERE state = 'SUCCEEDED' AND foreign_currency IS NULL GROUP BY order_id
) AS money USING (id)
WHERE (paid, refunded, charged_back) <> (coalesce(received, 0), coalesce(returned, 0), coalesce(taken, 0))
  OR refund_due <> greatest(0, paid - refunded - charged_back - CASE WHEN status IN ('CANCELLED', 'EXPIRED') THEN 0 ELSE total - credited END)
