-- an order's totals equal its lines
SELECT format('order_%s does not add up', id)
FROM orders
LEFT JOIN (
  SELECT order_id AS id, sum(unit_price::numeric * quantity) AS subtotal, sum(discount) AS discount, sum(tax) AS tax, sum(total) AS total
  FROM order_lines GROUP BY order_id
) AS lines USING (id)
WHERE (orders.subtotal, orders.discount, orders.tax - shipping_tax, orders.total - shipping - CASE WHEN tax_included THEN 0 ELSE shipping_tax END)
    IS DISTINCT FROM (lines.subtotal, lines.discount, lines.tax, lines.total)
  OR orders.total <> orders.subtotal - orders.discount + shipping + CASE WHEN tax_included THEN 0 ELSE orders.tax END
