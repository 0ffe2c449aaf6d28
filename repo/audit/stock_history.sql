-- stock equals its history
SELECT format('variant_%s has %s in stock, and its history gives %s', id, stock, coalesce(units, 0))
FROM variants
LEFT JOIN (
  SELECT variant_id AS id, sum(delta) AS units
  FROM (
    SELECT variant_id, delta FROM stock_movements
    UNION ALL
    SELECT variant_id, -quantity FROM order_lines WHERE took_stock
  ) AS history
  GROUP BY variant_id
) AS recomputed USING (id)
WHERE stock <> coalesce(units, 0)
