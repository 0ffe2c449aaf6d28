-- an order's totals equal its lines
SELECT format('order_%s does not add up', id)
FROM orders
LEFT JOIN (
  SELECT order_id AS id, sum(unit_price::numeric * quantity) AS subtotal, sum(total) AS total
  FROM order_lines GROUP BY order_id
) AS lines USING (id)
WHERE (orders.subtotal, orders.total) IS DISTINCT FROM (lines.subtotal, lines.total)
