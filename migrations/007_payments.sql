-- +goose Up
-- An order's lock guards its payments, refunds and fulfillments, and numbers them from 1.

-- due_at is when the reconciler next has business with the provider, and checks is how often it has tried.
CREATE TABLE payments (
  order_id bigint NOT NULL REFERENCES orders,
  position int NOT NULL,
  checks int NOT NULL,
  amount bigint NOT NULL CHECK (amount > 0),
  refunded bigint NOT NULL,
  created_at timestamptz NOT NULL,
  due_at timestamptz,
  unwanted boolean NOT NULL,
  method text COLLATE "C" NOT NULL,
  state text NOT NULL CHECK (state IN ('PENDING', 'PROCESSING', 'SUCCEEDED', 'CANCELLED', 'FAILED')),
  foreign_currency text,
  reference text COLLATE "C",
  failure text,
  disputes jsonb,
  key text COLLATE "C",
  fingerprint bytea,
  CONSTRAINT payments_not_over_refunded CHECK (refunded BETWEEN 0 AND amount AND (refunded = 0 OR state = 'SUCCEEDED')),
  PRIMARY KEY (order_id, position)
);
CREATE UNIQUE INDEX payments_reference ON payments (reference, method) WHERE reference IS NOT NULL;
CREATE UNIQUE INDEX payments_key ON payments (key) WHERE key IS NOT NULL;
CREATE INDEX payments_due ON payments (due_at) WHERE due_at IS NOT NULL;

-- parts has an entry for each payment that the refund draws on.
CREATE TABLE refunds (
  order_id bigint NOT NULL REFERENCES orders,
  position int NOT NULL,
  restocked boolean NOT NULL,
  amount bigint NOT NULL CHECK (amount >= 0),
  created_at timestamptz NOT NULL,
  origin text NOT NULL CHECK (origin IN ('STAFF', 'AUTOMATIC', 'PROVIDER')),
  foreign_currency text,
  parts jsonb,
  lines jsonb,
  key text COLLATE "C",
  fingerprint bytea,
  PRIMARY KEY (order_id, position)
);
CREATE UNIQUE INDEX refunds_key ON refunds (key) WHERE key IS NOT NULL;
CREATE UNIQUE INDEX refunds_reported_once ON refunds ((parts -> 0 ->> 'reference')) WHERE origin = 'PROVIDER';

CREATE TABLE fulfillments (
  order_id bigint NOT NULL REFERENCES orders,
  position int NOT NULL,
  created_at timestamptz NOT NULL,
  lines jsonb NOT NULL,
  carrier text,
  tracking_number text,
  tracking_url text,
  key text COLLATE "C" NOT NULL CONSTRAINT fulfillments_key UNIQUE,
  fingerprint bytea NOT NULL,
  PRIMARY KEY (order_id, position)
);

CREATE TABLE stray_payments (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  amount bigint NOT NULL,
  created_at timestamptz NOT NULL,
  method text NOT NULL,
  reference text NOT NULL,
  foreign_currency text,
  CONSTRAINT stray_payments_reference UNIQUE (reference, method)
);
