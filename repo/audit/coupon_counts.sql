-- a coupon's counts equal its claims and its standing orders, and each such order has a claim if it needs one
WITH standing AS (SELECT id, coupon_id FROM orders WHERE coupon_id IS NOT NULL AND status NOT IN ('CANCELLED', 'EXPIRED'))
SELECT format('coupon_%s counts %s claims and %s uses, and has %s and %s', id, claims, uses, coalesce(issued, 0), coalesce(ordered, 0))
FROM coupons
LEFT JOIN (SELECT coupon_id AS id, count(*) AS issued FROM issued_coupons GROUP BY 1) AS issues USING (id)
LEFT JOIN (SELECT coupon_id AS id, count(*) AS ordered FROM standing GROUP BY 1) AS orders USING (id)
WHERE (claims, uses) <> (coalesce(issued, 0), coalesce(ordered, 0))
UNION ALL
SELECT format('order_%s and the claim on it disagree', coalesce(needing.id, used.order_id))
FROM (SELECT standing.* FROM standing JOIN coupons ON coupons.id = coupon_id WHERE requires_claim) AS needing
FULL JOIN (SELECT * FROM issued_coupons WHERE order_id IS NOT NULL) AS used ON (used.order_id, used.coupon_id) = (needing.id, needing.coupon_id)
WHERE needing.id IS NULL OR used.id IS NULL
