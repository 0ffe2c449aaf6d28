-- +goose Up
CREATE TABLE products (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  handle text NOT NULL CONSTRAINT products_handle UNIQUE,
  title text NOT NULL,
  description text NOT NULL,
  status text NOT NULL CHECK (status IN ('DRAFT', 'ACTIVE', 'ARCHIVED')),
  version int NOT NULL,
  event_sequence bigint NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now()
);

-- Every sale updates stock. No index covers it and pages keep room, so those updates stay HOT.
CREATE TABLE variants (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  product_id bigint NOT NULL REFERENCES products,
  title text NOT NULL,
  sku text,
  price bigint NOT NULL CHECK (price >= 0),
  weight_grams int NOT NULL CHECK (weight_grams >= 0),
  requires_shipping boolean NOT NULL,
  taxable boolean NOT NULL,
  tracked boolean NOT NULL,
  backorder boolean NOT NULL,
  stock bigint NOT NULL,
  stock_policy text NOT NULL CHECK (stock_policy IN ('ADAPTIVE', 'OPTIMISTIC', 'PESSIMISTIC')),
  version int NOT NULL,
  event_sequence bigint NOT NULL,
  CONSTRAINT variants_not_oversold CHECK (stock >= 0 OR backorder)
) WITH (fillfactor = 70);

-- Fails an optimistic write from inside its pipeline, before the COMMIT that follows can run.
-- +goose StatementBegin
CREATE FUNCTION raise_conflict(ids bigint[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
  RAISE serialization_failure USING MESSAGE = 'rows changed since they were read', DETAIL = to_json(ids);
END $$;
-- +goose StatementEnd

CREATE INDEX variants_product ON variants (product_id, id);

-- What can be bought now. Checkout and carts read variants only through this.
CREATE VIEW sellable_variants AS
  SELECT variants.*, products.title AS product_title FROM variants JOIN products ON products.id = product_id
  WHERE products.status = 'ACTIVE';
