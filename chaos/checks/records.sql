-- each key's record says what its client was told
SELECT format('%s %s got %s, and its record says %s', mutation, key, code, coalesce(recorded, 'nothing'))
FROM chaos.history
LEFT JOIN (
  SELECT key, CASE status WHEN 'SUCCEEDED' THEN 'OK' WHEN 'FAILED' THEN errors -> 0 ->> 'code' ELSE status END AS recorded
  FROM idempotency_records
) AS records USING (key)
WHERE recorded IS DISTINCT FROM replace(code, 'QUEUED', 'OK')
