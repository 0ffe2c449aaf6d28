-- a request that was accepted and is not yet settled is in the queue
SELECT format('the request of customer_%s for the key %s is PROCESSING and not queued', caller_id, key)
FROM idempotency_records AS record
WHERE scope = 'placeOrder' AND status = 'PROCESSING' AND NOT EXISTS (SELECT FROM order_queue WHERE (owner_id, key) = (caller_id, record.key))
