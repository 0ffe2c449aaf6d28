-- an order that was called off has returned its stock, and no order has returned more than it took
SELECT format('order_%s is %s, took %s of variant_%s and returned %s', order_id, status, sum(taken), variant_id, sum(returned))
FROM (
  SELECT order_id, variant_id, quantity AS taken, 0 AS returned, false AS released FROM order_lines WHERE took_stock
  UNION ALL
  SELECT order_id, variant_id, 0, delta, reason = 'RELEASED' FROM stock_movements WHERE order_id IS NOT NULL
) AS history
JOIN orders ON orders.id = order_id
GROUP BY order_id, status, variant_id
HAVING CASE WHEN status IN ('CANCELLED', 'EXPIRED') THEN sum(returned) <> sum(taken) ELSE sum(returned) > sum(taken) OR bool_or(released) END
