-- what a customer has had of a limited coupon or sale is what was counted against the limit
WITH standing AS (SELECT id, owner_id, coupon_id FROM orders WHERE status NOT IN ('CANCELLED', 'EXPIRED'))
SELECT format('customer_%s has had %s of %s, and %s were counted', customer_id, sum(had), subject, sum(counted))
FROM (
  SELECT customer_id, subject, 0 AS had, taken AS counted FROM allowances
  UNION ALL
  SELECT customer_id, 'coupon_' || coupon_id, 1, 0 FROM issued_coupons JOIN coupons ON coupons.id = coupon_id WHERE per_customer_limit IS NOT NULL
  UNION ALL
  SELECT owner_id, 'coupon_' || coupon_id, 1, 0 FROM standing JOIN coupons ON coupons.id = coupon_id
  WHERE per_customer_limit IS NOT NULL AND NOT requires_claim
  UNION ALL
  SELECT owner_id, 'flashSale_' || flash_sale_id, order_lines.quantity, 0
  FROM standing JOIN order_lines ON order_id = standing.id JOIN flash_sales ON flash_sales.id = flash_sale_id WHERE per_customer_limit IS NOT NULL
) AS history
GROUP BY customer_id, subject HAVING sum(had) <> sum(counted)
