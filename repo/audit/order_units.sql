-- a line's sent and refunded units equal its order's fulfillments and refunds
SELECT format('line %s of order_%s shows %s sent and %s refunded, and its entries give %s and %s',
  position, order_id, fulfilled_quantity, refunded_quantity, coalesce(sent, 0), coalesce(refunded, 0))
FROM order_lines
LEFT JOIN (
  SELECT line, sum(quantity) FILTER (WHERE is_sent) AS sent, sum(quantity) FILTER (WHERE NOT is_sent) AS refunded
  FROM (SELECT lines, true AS is_sent FROM fulfillments UNION ALL SELECT lines, false FROM refunds) AS entries,
    jsonb_to_recordset(lines) AS units (line text, quantity int)
  GROUP BY line
) AS listed ON line = 'orderLine_' || (order_id * 1000 + position)
WHERE (fulfilled_quantity, refunded_quantity) <> (coalesce(sent, 0), coalesce(refunded, 0))
