-- each key made one order, and its record names that order
SELECT format('customer_%s has %s orders under the key %s', placer_id, count(*), key)
FROM orders GROUP BY placer_id, key HAVING count(*) > 1
UNION ALL
SELECT format('the %s record of customer_%s for the key %s disagrees with the orders', record.status, caller_id, record.key)
FROM idempotency_records AS record
LEFT JOIN orders ON (orders.placer_id, orders.key) = (caller_id, record.key)
LEFT JOIN orders AS named ON (named.id, named.owner_id, named.key) = (object_id, caller_id, record.key)
WHERE scope = 'placeOrder' AND CASE record.status WHEN 'SUCCEEDED' THEN named.id IS NULL ELSE orders.id IS NOT NULL END
