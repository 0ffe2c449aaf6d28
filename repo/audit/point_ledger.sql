-- a balance of points equals its ledger, and the ledger agrees with the orders
SELECT format('customer_%s has %s points, and the ledger gives %s', id, coalesce(points, 0), coalesce(entered, 0))
FROM point_balances FULL JOIN (SELECT customer_id AS id, sum(delta) AS entered FROM point_entries GROUP BY 1) AS ledger USING (id)
WHERE coalesce(points, 0) <> coalesce(entered, 0)
UNION ALL
SELECT format('order_%s is %s, took %s points and gave %s, and the ledger gives %s', id, status, points_taken, points_given, coalesce(entered, 0))
FROM orders LEFT JOIN (SELECT order_id AS id, sum(delta) AS entered FROM point_entries GROUP BY 1) AS ledger USING (id)
WHERE points_given - points_taken <> coalesce(entered, 0) OR points_taken > points_spent OR points_given > points_to_earn
  OR status IN ('CANCELLED', 'EXPIRED') AND points_taken + points_given > 0
