-- a deleted customer has no session, no address, no cart and no order that tells who they were
SELECT format('customer_%s is deleted, and has %s', customers.id, leftover)
FROM customers, LATERAL (
  SELECT 'a session' FROM sessions WHERE customer_id = customers.id
  UNION ALL
  SELECT 'a saved address' FROM saved_addresses WHERE customer_id = customers.id
  UNION ALL
  SELECT 'a cart' FROM carts WHERE owner_id = customers.id
  UNION ALL
  SELECT 'a queued order' FROM order_queue WHERE owner_id = customers.id
  UNION ALL
  SELECT format('personal data on order_%s', orders.id) FROM orders
  WHERE owner_id = customers.id AND (orders.email <> '' OR shipping_address ->> 'name' <> '' OR billing_address ->> 'name' <> '')
) AS found (leftover)
WHERE deleted_at IS NOT NULL
