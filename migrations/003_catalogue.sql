-- +goose Up
-- title_key, min_price, in_stock and terms are worked out from the rest, and from the variants, by whatever writes either.
CREATE TABLE products (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  min_price bigint NOT NULL,
  event_sequence bigint NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  updated_at timestamptz NOT NULL DEFAULT now(),
  version int NOT NULL,
  in_stock boolean NOT NULL,
  status text NOT NULL CHECK (status IN ('DRAFT', 'ACTIVE', 'ARCHIVED')),
  title_key text COLLATE "C" NOT NULL,
  terms tsvector NOT NULL,
  handle text COLLATE "C" NOT NULL CONSTRAINT products_handle UNIQUE,
  title text NOT NULL,
  description text NOT NULL,
  description_html text NOT NULL,
  seo_title text NOT NULL,
  seo_description text NOT NULL,
  vendor text NOT NULL,
  product_type text NOT NULL,
  tags jsonb,
  images jsonb
);
-- A search tries many products' terms, so the descriptions are what moves out of a long row.
ALTER TABLE products ALTER terms SET STORAGE MAIN;
-- By id itself, the planner would rather walk the primary key, past any number of products with another status.
CREATE INDEX products_newest ON products (status, (-id));
CREATE INDEX products_title ON products (status, title_key, id);
CREATE INDEX products_price ON products (status, min_price, id);
CREATE INDEX products_stocked_newest ON products (in_stock, status, (-id));
CREATE INDEX products_stocked_title ON products (in_stock, status, title_key, id);
CREATE INDEX products_stocked_price ON products (in_stock, status, min_price, id);
-- Every search reads the whole pending list, so it is kept short.
CREATE INDEX products_terms ON products USING gin (terms) WITH (gin_pending_list_limit = 512);

-- Two words are within a typo of each other only if they share one of these: the word, less at most one letter.
CREATE FUNCTION typo_keys(word text) RETURNS text[] LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 1000
  RETURN ARRAY(SELECT overlay(word PLACING '' FROM i FOR 1) FROM generate_series(1, length(word) + 1) AS i);

-- The words that products have had. A unique index would make an edit wait for an import, and a repeat does no harm.
CREATE TABLE search_words (word text COLLATE "C" NOT NULL);
CREATE INDEX search_words_word ON search_words (word);
CREATE INDEX search_words_typos ON search_words USING gin (typo_keys(word)) WITH (gin_pending_list_limit = 128);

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
  position int NOT NULL,
  archived boolean NOT NULL,
  compare_at_price bigint CHECK (compare_at_price >= 0),
  barcode text,
  image_url text,
  options jsonb,
  CONSTRAINT variants_not_oversold CHECK (stock >= 0 OR backorder)
) WITH (fillfactor = 70);
CREATE INDEX variants_product ON variants (product_id);

-- A variant of the product has run out or come back, so its in_stock may be out of date. A foreign key would have a sale lock the product.
CREATE TABLE stock_crossings (
  product_id bigint,
  id bigint GENERATED ALWAYS AS IDENTITY,
  PRIMARY KEY (product_id, id)
);

-- Fails an optimistic write from inside its pipeline, before the COMMIT that follows can run.
-- +goose StatementBegin
CREATE FUNCTION raise_conflict(ids bigint[]) RETURNS void LANGUAGE plpgsql STRICT AS $$
BEGIN
  RAISE serialization_failure USING MESSAGE = 'rows changed since they were read', DETAIL = to_json(ids);
END $$;
-- +goose StatementEnd

-- What can be bought now. Checkout and carts read variants only through this.
-- OFFSET 0 has the product found by its id. Left to itself, the planner of a new shop walks every active product.
CREATE VIEW sellable_variants AS
  SELECT variants.*, product.title AS product_title
  FROM variants, LATERAL (SELECT title, status FROM products WHERE id = product_id OFFSET 0) AS product
  WHERE product.status = 'ACTIVE' AND NOT variants.archived;

CREATE TABLE collections (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  event_sequence bigint NOT NULL,
  updated_at timestamptz NOT NULL,
  version int NOT NULL,
  status text NOT NULL CHECK (status IN ('DRAFT', 'ACTIVE', 'ARCHIVED')),
  title_key text COLLATE "C" NOT NULL,
  handle text COLLATE "C" NOT NULL CONSTRAINT collections_handle UNIQUE,
  title text NOT NULL,
  description text NOT NULL,
  description_html text NOT NULL,
  seo_title text NOT NULL,
  seo_description text NOT NULL,
  image jsonb
);
CREATE INDEX collections_title ON collections (title_key, id);

-- A collection, and the products with one tag, vendor or type, are lists. An entry has a copy of what its product is
-- listed by, so that a page of any list comes from an index. The product's lock guards its entries.
CREATE TABLE collection_products (
  product_id bigint NOT NULL REFERENCES products,
  collection_id bigint NOT NULL REFERENCES collections,
  position bigint GENERATED BY DEFAULT AS IDENTITY,
  min_price bigint NOT NULL,
  in_stock boolean NOT NULL,
  status text COLLATE "C" NOT NULL,
  title_key text COLLATE "C" NOT NULL,
  PRIMARY KEY (product_id, collection_id)
);
CREATE INDEX collection_products_manual ON collection_products (collection_id, in_stock, status, position, product_id);
CREATE INDEX collection_products_newest ON collection_products (collection_id, in_stock, status, (-product_id)) INCLUDE (product_id);
CREATE INDEX collection_products_title ON collection_products (collection_id, in_stock, status, title_key, product_id);
CREATE INDEX collection_products_price ON collection_products (collection_id, in_stock, status, min_price, product_id);

CREATE TABLE facet_products (
  product_id bigint NOT NULL,
  facet bigint NOT NULL,
  min_price bigint NOT NULL,
  in_stock boolean NOT NULL,
  status text COLLATE "C" NOT NULL,
  title_key text COLLATE "C" NOT NULL
);
CREATE INDEX facet_products_newest ON facet_products (facet, in_stock, status, (-product_id)) INCLUDE (product_id);
CREATE INDEX facet_products_title ON facet_products (facet, in_stock, status, title_key, product_id);
CREATE INDEX facet_products_price ON facet_products (facet, in_stock, status, min_price, product_id);

-- A facet is the hash of its term, which can be too long for an index.
CREATE FUNCTION facet_of(term text) RETURNS bigint LANGUAGE sql IMMUTABLE RETURN hashtextextended(term, 0);
CREATE FUNCTION facets_among(terms tsvector) RETURNS SETOF bigint LANGUAGE sql IMMUTABLE
  AS $$ SELECT facet_of(term) FROM unnest(tsvector_to_array(terms)) AS term WHERE starts_with(term, '#') $$;

-- +goose StatementBegin
CREATE FUNCTION list_product() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
BEGIN
  IF TG_OP = 'UPDATE' THEN
    IF (OLD.min_price, OLD.in_stock, OLD.status, OLD.title_key, ARRAY(SELECT * FROM facets_among(OLD.terms)))
      = (NEW.min_price, NEW.in_stock, NEW.status, NEW.title_key, ARRAY(SELECT * FROM facets_among(NEW.terms))) THEN
      RETURN NULL;
    END IF;
    UPDATE collection_products SET min_price = NEW.min_price, in_stock = NEW.in_stock, status = NEW.status, title_key = NEW.title_key
    WHERE product_id = NEW.id;
    -- With every column named, whichever index is chosen goes straight to the entry.
    DELETE FROM facet_products WHERE facet = ANY(ARRAY(SELECT * FROM facets_among(OLD.terms))) AND product_id = OLD.id AND -product_id = -OLD.id
      AND min_price = OLD.min_price AND in_stock = OLD.in_stock AND status = OLD.status AND title_key = OLD.title_key;
  END IF;
  INSERT INTO facet_products SELECT NEW.id, facet, NEW.min_price, NEW.in_stock, NEW.status, NEW.title_key FROM facets_among(NEW.terms) AS facet;
  RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER list_product AFTER INSERT OR UPDATE ON products FOR EACH ROW EXECUTE FUNCTION list_product();
