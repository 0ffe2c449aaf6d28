-- a flash sale has sold the units in its standing orders
SELECT format('flashSale_%s counts %s units, and its orders have %s', id, sold, coalesce(units, 0))
FROM flash_sales
LEFT JOIN (
  SELECT flash_sale_id AS id, sum(quantity) AS units FROM order_lines JOIN orders ON orders.id = order_id
  WHERE flash_sale_id IS NOT NULL AND status NOT IN ('CANCELLED', 'EXPIRED') GROUP BY 1
) AS bought USING (id)
WHERE sold <> coalesce(units, 0)
