-- +goose Up
CREATE SEQUENCE order_ids;

-- The placer never changes. The owner does, when a guest signs in.
CREATE TABLE orders (
  id bigint PRIMARY KEY,
  owner_id bigint NOT NULL REFERENCES customers,
  placer_id bigint NOT NULL,
  key text COLLATE "C" NOT NULL,
  fingerprint bytea NOT NULL,
  status text NOT NULL CHECK (status IN ('AWAITING_PAYMENT', 'CONFIRMED', 'COMPLETED', 'CANCELLED', 'EXPIRED')),
  version int NOT NULL,
  event_sequence bigint NOT NULL,
  email text NOT NULL,
  -- json takes less time to store than jsonb, and nothing searches these.
  shipping_address json,
  billing_address json,
  remark text,
  cart_id bigint,
  coupon_id bigint,
  coupon_code text,
  shipping_method text,
  payment_method text,
  points_spent bigint NOT NULL,
  points_to_earn bigint NOT NULL,
  points_taken bigint NOT NULL,
  points_given bigint NOT NULL,
  tax_included boolean NOT NULL,
  shipping_tax bigint NOT NULL,
  subtotal bigint NOT NULL,
  discount bigint NOT NULL,
  shipping bigint NOT NULL,
  tax bigint NOT NULL,
  total bigint NOT NULL,
  paid bigint NOT NULL,
  refunded bigint NOT NULL,
  charged_back bigint NOT NULL,
  credited bigint NOT NULL,
  refund_due bigint NOT NULL,
  created_at timestamptz NOT NULL,
  expires_at timestamptz,
  -- All that followed the placing. Each entry comes with a change of this row, so it costs no row of its own.
  history json,
  CONSTRAINT orders_not_over_refunded CHECK (least(refunded, charged_back, refund_due) >= 0 AND refunded + charged_back + refund_due <= paid),
  CONSTRAINT orders_credit CHECK (credited BETWEEN 0 AND total),
  CONSTRAINT orders_paid_in_full CHECK (paid >= total OR status NOT IN ('CONFIRMED', 'COMPLETED')),
  CONSTRAINT orders_amounts CHECK (least(subtotal, discount, shipping, tax, total) >= 0),
  CONSTRAINT orders_key UNIQUE (owner_id, key, placer_id)
);
-- An order is in just one of these two, so that placing it pays for one.
CREATE INDEX orders_unpaid ON orders (owner_id, id) WHERE status = 'AWAITING_PAYMENT';
CREATE INDEX orders_owner ON orders (owner_id, id) WHERE status <> 'AWAITING_PAYMENT';
-- The second condition only keeps the planner, on a new shop's empty statistics, from taking this for orders_unpaid.
CREATE INDEX orders_expiry ON orders (expires_at, id) WHERE status = 'AWAITING_PAYMENT' AND expires_at IS NOT NULL;
CREATE UNIQUE INDEX orders_cart ON orders (cart_id) WHERE cart_id IS NOT NULL;
-- For staff's filters. The collation keeps other queries from taking this for orders_unpaid. DESC puts a new order at its
-- end, where adding is cheapest.
CREATE INDEX orders_status ON orders (status COLLATE "C" DESC, id);
CREATE INDEX orders_email ON orders (lower(email) COLLATE "C", id);
CREATE INDEX orders_refund_due ON orders (id) WHERE refund_due > 0;

-- A line with took_stock is also the stock history's entry for that sale.
CREATE TABLE order_lines (
  order_id bigint NOT NULL,
  position int NOT NULL,
  quantity int NOT NULL CHECK (quantity > 0),
  variant_id bigint NOT NULL,
  unit_price bigint NOT NULL,
  discount bigint NOT NULL,
  tax bigint NOT NULL,
  total bigint NOT NULL,
  flash_sale_id bigint,
  fulfilled_quantity int NOT NULL,
  refunded_quantity int NOT NULL,
  dropped_quantity int NOT NULL,
  restocked_quantity int NOT NULL,
  took_stock boolean NOT NULL,
  requires_shipping boolean NOT NULL,
  title text NOT NULL,
  sku text,
  CONSTRAINT order_lines_amounts CHECK (least(unit_price, discount, tax, total) >= 0),
  CONSTRAINT order_lines_units CHECK (greatest(fulfilled_quantity + dropped_quantity, refunded_quantity) <= quantity
    AND greatest(dropped_quantity, restocked_quantity) <= refunded_quantity),
  PRIMARY KEY (order_id, position)
);

-- Every change of stock other than a sale.
CREATE TABLE stock_movements (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  variant_id bigint NOT NULL,
  delta bigint NOT NULL,
  reason text NOT NULL CHECK (reason IN ('INITIAL', 'ADJUSTED', 'SET', 'IMPORTED', 'RELEASED', 'RESTOCKED')),
  order_id bigint,
  key text COLLATE "C",
  fingerprint bytea,
  created_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX stock_movements_key ON stock_movements (key) WHERE key IS NOT NULL;
CREATE UNIQUE INDEX stock_movements_released_once ON stock_movements (order_id, variant_id) WHERE reason = 'RELEASED';

-- These triggers do the work of foreign keys to orders and variants, which would each run a query and lock a row for
-- every line or movement. They check a whole statement at once, and need no lock because neither is ever removed.
-- +goose StatementBegin
CREATE FUNCTION check_references() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
BEGIN
  IF EXISTS (SELECT FROM (SELECT DISTINCT order_id FROM added WHERE order_id IS NOT NULL) AS named
      WHERE NOT EXISTS (SELECT FROM orders WHERE id = order_id OFFSET 0))
    OR EXISTS (SELECT FROM (SELECT DISTINCT variant_id FROM added) AS named
      WHERE NOT EXISTS (SELECT FROM variants WHERE id = variant_id OFFSET 0))
  THEN
    RAISE foreign_key_violation USING MESSAGE = format('a row of %s refers to a missing order or variant', TG_TABLE_NAME);
  END IF;
  RETURN NULL;
END $$;

CREATE FUNCTION keep_references() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE foreign_key_violation USING MESSAGE = format('this %s of %s could leave a row with a missing order or variant', TG_OP, TG_TABLE_NAME);
END $$;
-- +goose StatementEnd
CREATE TRIGGER check_references AFTER INSERT ON order_lines REFERENCING NEW TABLE AS added EXECUTE FUNCTION check_references();
CREATE TRIGGER check_references AFTER INSERT ON stock_movements REFERENCING NEW TABLE AS added EXECUTE FUNCTION check_references();
CREATE TRIGGER keep_references BEFORE UPDATE OF order_id, variant_id ON order_lines EXECUTE FUNCTION keep_references();
CREATE TRIGGER keep_references BEFORE UPDATE OF order_id, variant_id ON stock_movements EXECUTE FUNCTION keep_references();
CREATE TRIGGER keep_references BEFORE UPDATE OF id OR DELETE OR TRUNCATE ON orders EXECUTE FUNCTION keep_references();
CREATE TRIGGER keep_references BEFORE UPDATE OF id OR DELETE OR TRUNCATE ON variants EXECUTE FUNCTION keep_references();
