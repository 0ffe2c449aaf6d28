-- each collection, tag, vendor and type lists its products as they now are
SELECT format('collection_%s has an outdated copy of product_%s', collection_id, id)
FROM collection_products AS entry JOIN products ON id = product_id
WHERE (entry.min_price, entry.in_stock, entry.status, entry.title_key) <> (products.min_price, products.in_stock, products.status, products.title_key)
UNION ALL
SELECT format('product_%s is wrongly listed under a tag, vendor or type', product_id)
FROM (
  SELECT *, 1 AS surplus FROM facet_products
  UNION ALL SELECT id, facet, min_price, in_stock, status, title_key, -1 FROM products, facets_among(terms) AS facet
) AS entries
GROUP BY product_id, facet, min_price, in_stock, status, title_key HAVING sum(surplus) <> 0
