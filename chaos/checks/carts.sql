-- each cart holds the units that were acknowledged
SELECT format('cart_%s holds %s units, and %s were acknowledged', id, coalesce(held, 0), coalesce(added, 0))
FROM (SELECT id, sum(quantity) AS held FROM carts, json_to_recordset(items) AS item (quantity int) GROUP BY id) AS stored
FULL JOIN (
  SELECT object AS id, sum(amount) AS added FROM chaos.history WHERE mutation IN ('createCart', 'addCartLines') AND code = 'OK' GROUP BY 1
) AS sent USING (id)
WHERE held IS DISTINCT FROM added
