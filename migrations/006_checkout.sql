-- +goose Up
CREATE SEQUENCE cart_ids;

CREATE TABLE carts (
  id bigint PRIMARY KEY,
  owner_id bigint NOT NULL REFERENCES customers ON DELETE CASCADE,
  items json NOT NULL,
  email text,
  shipping_address json,
  billing_address json,
  shipping_method_id bigint,
  coupon_code text,
  order_id bigint REFERENCES orders,
  updated_at timestamptz NOT NULL
);
CREATE INDEX carts_owner ON carts (owner_id, updated_at);
CREATE INDEX carts_idle ON carts (updated_at);

-- Requests that placeOrderAsync accepted, until they are settled. Each has a PROCESSING record.
CREATE TABLE order_queue (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  owner_id bigint NOT NULL,
  created_at timestamptz NOT NULL,
  key text COLLATE "C" NOT NULL,
  fingerprint bytea NOT NULL,
  input json NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 10000);
CREATE INDEX order_queue_owner ON order_queue (owner_id);

CREATE SEQUENCE issued_coupon_ids;

-- The wallet. Its coupon's lock guards a row.
CREATE TABLE issued_coupons (
  id bigint PRIMARY KEY,
  coupon_id bigint NOT NULL,
  customer_id bigint NOT NULL REFERENCES customers,
  order_id bigint REFERENCES orders,
  created_at timestamptz NOT NULL,
  key text COLLATE "C" NOT NULL,
  fingerprint bytea NOT NULL,
  CONSTRAINT issued_coupons_key UNIQUE (customer_id, key)
);
-- The predicate also keeps the planner from taking this index to look up a key.
CREATE INDEX issued_coupons_wallet ON issued_coupons (customer_id, coupon_id, id) WHERE order_id IS NULL;
CREATE UNIQUE INDEX issued_coupons_order ON issued_coupons (order_id) WHERE order_id IS NOT NULL;

-- id is the customer's. Balances are apart from customers so that a payment can lock its order first.
-- One is negative when a refund took back points that had been spent.
CREATE TABLE point_balances (
  id bigint PRIMARY KEY REFERENCES customers,
  points bigint NOT NULL
) WITH (fillfactor = 70);

CREATE TABLE point_entries (
  id bigint GENERATED ALWAYS AS IDENTITY,
  customer_id bigint NOT NULL,
  delta bigint NOT NULL,
  balance bigint NOT NULL,
  order_id bigint,
  created_at timestamptz NOT NULL DEFAULT now(),
  reason text NOT NULL CHECK (reason IN ('EARNED', 'SPENT', 'ADJUSTED', 'RETURNED', 'REVERSED')),
  note text,
  key text COLLATE "C",
  fingerprint bytea,
  CONSTRAINT point_entries_not_overspent CHECK (balance >= 0 OR delta > 0 OR reason = 'REVERSED'),
  PRIMARY KEY (customer_id, id)
);
CREATE UNIQUE INDEX point_entries_key ON point_entries (key) WHERE key IS NOT NULL;
