-- a product is listed by its variants' lowest price and their stock
SELECT format('product_%s is listed at %s with in_stock %s, and its variants give %s and %s', id, min_price, in_stock, lowest, stocked)
FROM products
JOIN (
  SELECT product_id AS id, min(price) AS lowest, bool_or(NOT tracked OR backorder OR stock > 0) AS stocked
  FROM variants WHERE NOT archived GROUP BY product_id
) AS recomputed USING (id)
WHERE min_price <> lowest OR in_stock <> stocked AND id NOT IN (SELECT product_id FROM stock_crossings)
