-- an order is cancelled exactly if one cancellation was acknowledged, and expired only if it had a short time to pay
SELECT format('order_%s, paid by %s, is %s after %s cancellations', id, payment_method, status, coalesce(times, 0))
FROM orders
FULL JOIN (SELECT object AS id, count(*) AS times FROM chaos.history WHERE mutation = 'cancelOrder' AND code = 'OK' GROUP BY 1) AS sent USING (id)
WHERE coalesce(times, 0) IS DISTINCT FROM (status = 'CANCELLED')::int OR status = 'EXPIRED' AND payment_method <> 'STRIPE'
