-- +goose Up
-- Rows that move goods or money keep their key for good, so it is honoured after its record is gone.
CREATE VIEW kept_keys (scope, caller_id, key, fingerprint, object_id) AS
  SELECT 'placeOrder'::text, owner_id, key, fingerprint, id FROM orders
  UNION ALL
  SELECT 'recordPayment'::text, 0::bigint, key, fingerprint, order_id FROM payments
  UNION ALL
  -- These two ids are packed as by models.Entry.Row.
  SELECT 'refundOrder'::text, 0::bigint, key, fingerprint, order_id * 100000 + position FROM refunds
  UNION ALL
  SELECT 'fulfillOrder'::text, 0::bigint, key, fingerprint, order_id * 100000 + position FROM fulfillments
  UNION ALL
  SELECT 'adjustStock'::text, 0::bigint, key, fingerprint, variant_id FROM stock_movements
  UNION ALL
  SELECT 'adjustPoints'::text, 0::bigint, key, fingerprint, customer_id FROM point_entries
  UNION ALL
  SELECT 'claimCoupon'::text, customer_id, key, fingerprint, id FROM issued_coupons;
