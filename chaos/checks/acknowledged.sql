-- every acknowledged write is there once, as it was acknowledged
SELECT format('%s %s was acknowledged for row %s and amount %s, and is stored %s times, for row %s and amount %s',
  mutation, key, sent.object, sent.amount, coalesce(times, 0), stored.object, stored.amount)
FROM chaos.history AS sent
LEFT JOIN (SELECT key, count(*) AS times, min(object) AS object, min(amount) AS amount FROM chaos.effects GROUP BY key) AS stored USING (key)
WHERE code IN ('OK', 'QUEUED')
  AND mutation IN ('placeOrder', 'placeOrderAsync', 'recordPayment', 'refundOrder', 'fulfillOrder', 'adjustStock', 'adjustPoints', 'claimCoupon')
  AND (times = 1 AND sent.object IN (0, stored.object) AND sent.amount IN (0, stored.amount)) IS NOT TRUE
