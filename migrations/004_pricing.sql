-- +goose Up
-- No countries means every country.
CREATE TABLE shipping_methods (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name text NOT NULL,
  country_codes jsonb NOT NULL,
  price bigint NOT NULL CHECK (price >= 0),
  price_per_kg bigint NOT NULL CHECK (price_per_kg >= 0),
  max_weight_grams int CHECK (max_weight_grams >= 0),
  free_from bigint CHECK (free_from >= 0),
  version int NOT NULL,
  event_sequence bigint NOT NULL
);

-- An empty region is the rest of the country, and an empty country the rest of the world.
CREATE TABLE tax_rates (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  country text COLLATE "C" NOT NULL,
  area text COLLATE "C" NOT NULL,
  share bigint NOT NULL CHECK (share BETWEEN 0 AND 1000000),
  included_in_prices boolean NOT NULL,
  applies_to_shipping boolean NOT NULL,
  CONSTRAINT tax_rates_place UNIQUE (country, area)
);

-- Coupons and sales are never deleted, so orders name them without paying for a foreign key.
CREATE TABLE coupons (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  code text COLLATE "C" NOT NULL CONSTRAINT coupons_code UNIQUE,
  share_off bigint CHECK (share_off BETWEEN 1 AND 1000000),
  amount_off bigint CHECK (amount_off > 0),
  free_shipping boolean NOT NULL,
  minimum_subtotal bigint,
  starts_at timestamptz,
  ends_at timestamptz,
  total_limit int,
  per_customer_limit int,
  requires_claim boolean NOT NULL,
  disabled boolean NOT NULL,
  claims bigint NOT NULL,
  uses bigint NOT NULL CHECK (uses >= 0),
  event_sequence bigint NOT NULL,
  CONSTRAINT coupons_within_limit CHECK (greatest(claims, uses) <= total_limit),
  CONSTRAINT coupons_used_by_claim CHECK (uses <= claims OR NOT requires_claim)
) WITH (fillfactor = 70);

CREATE TABLE flash_sales (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  variant_id bigint NOT NULL REFERENCES variants,
  price bigint NOT NULL CHECK (price >= 0),
  quantity int NOT NULL,
  sold int NOT NULL,
  per_customer_limit int,
  starts_at timestamptz NOT NULL,
  ends_at timestamptz NOT NULL,
  CONSTRAINT flash_sales_not_oversold CHECK (sold BETWEEN 0 AND quantity),
  -- The variant is written as a range so that no extension is needed.
  CONSTRAINT flash_sales_one_at_a_time EXCLUDE USING gist (
    int8range(variant_id, variant_id, '[]') WITH &&, tstzrange(starts_at, ends_at) WITH &&)
) WITH (fillfactor = 70);
CREATE INDEX flash_sales_variant ON flash_sales (variant_id, ends_at);

-- What a customer has had of a coupon or a sale with a per-customer limit. subject is its global id, and
-- its row's lock guards these.
CREATE TABLE allowances (
  subject text COLLATE "C" NOT NULL,
  customer_id bigint NOT NULL,
  taken int NOT NULL,
  allowed int NOT NULL,
  CONSTRAINT allowances_within_limit CHECK (taken BETWEEN 0 AND allowed),
  PRIMARY KEY (customer_id, subject)
);
