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
  shipping_address jsonb,
  billing_address jsonb,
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
  created_at timestamptz NOT NULL,
  expires_at timestamptz,
  CONSTRAINT orders_amounts CHECK (least(subtotal, discount, shipping, tax, total) >= 0),
  CONSTRAINT orders_key UNIQUE (owner_id, key, placer_id)
);
-- Every row meets this predicate. It keeps the planner, on a new shop's empty statistics, from choosing this
-- index over orders_key to look up a key. A query that wants it says "id > 0".
CREATE INDEX orders_owner ON orders (owner_id, id) WHERE id > 0;
CREATE UNIQUE INDEX orders_cart ON orders (cart_id) WHERE cart_id IS NOT NULL;
CREATE INDEX orders_unpaid ON orders (owner_id) WHERE status = 'AWAITING_PAYMENT';

-- A line with took_stock is also the stock history's entry for that sale.
CREATE TABLE order_lines (
  order_id bigint NOT NULL REFERENCES orders,
  position int NOT NULL,
  quantity int NOT NULL CHECK (quantity > 0),
  variant_id bigint NOT NULL REFERENCES variants,
  unit_price bigint NOT NULL,
  discount bigint NOT NULL,
  tax bigint NOT NULL,
  total bigint NOT NULL,
  flash_sale_id bigint,
  took_stock boolean NOT NULL,
  requires_shipping boolean NOT NULL,
  title text NOT NULL,
  sku text,
  CONSTRAINT order_lines_amounts CHECK (least(unit_price, discount, tax, total) >= 0),
  PRIMARY KEY (order_id, position)
);

-- Every change of stock other than a sale.
CREATE TABLE stock_movements (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  variant_id bigint NOT NULL REFERENCES variants,
  delta bigint NOT NULL,
  reason text NOT NULL CHECK (reason IN ('INITIAL', 'ADJUSTED', 'SET', 'IMPORTED', 'RELEASED', 'RESTOCKED')),
  order_id bigint REFERENCES orders,
  key text COLLATE "C",
  fingerprint bytea,
  created_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX stock_movements_key ON stock_movements (key) WHERE key IS NOT NULL;
CREATE UNIQUE INDEX stock_movements_released_once ON stock_movements (order_id, variant_id) WHERE reason = 'RELEASED';
