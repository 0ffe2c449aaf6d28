-- +goose Up
-- A guest is a customer with no email. known_networks are keyed digests of where the owner last signed in from.
CREATE TABLE customers (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  email text,
  password_hash text,
  first_name text,
  last_name text,
  phone text,
  known_networks text[],
  email_verified_at timestamptz,
  deleted_at timestamptz,
  created_at timestamptz NOT NULL DEFAULT now(),
  -- Stored, since lower() would be most of the cost of a search.
  email_key text COLLATE "C" GENERATED ALWAYS AS (lower(email)) STORED,
  first_name_key text COLLATE "C" GENERATED ALWAYS AS (lower(first_name)) STORED,
  last_name_key text COLLATE "C" GENERATED ALWAYS AS (lower(last_name)) STORED,
  CHECK ((email IS NULL) = (password_hash IS NULL)),
  CONSTRAINT customers_erased CHECK (deleted_at IS NULL OR num_nonnulls(email, first_name, last_name, phone, known_networks) = 0)
);
CREATE UNIQUE INDEX customers_email ON customers (email_key) WHERE email_key IS NOT NULL;
CREATE INDEX customers_first_name ON customers (first_name_key) WHERE first_name_key IS NOT NULL;
CREATE INDEX customers_last_name ON customers (last_name_key) WHERE last_name_key IS NOT NULL;
CREATE INDEX customers_created ON customers (created_at);
CREATE INDEX customers_verified ON customers (id) WHERE email_verified_at IS NOT NULL;
CREATE INDEX customers_registered ON customers (id) WHERE password_hash IS NOT NULL;
CREATE INDEX customers_deleted ON customers (id) WHERE deleted_at IS NOT NULL;

CREATE TABLE saved_addresses (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  customer_id bigint NOT NULL REFERENCES customers ON DELETE CASCADE,
  address jsonb NOT NULL,
  is_default_shipping boolean NOT NULL,
  is_default_billing boolean NOT NULL
);
CREATE INDEX saved_addresses_customer ON saved_addresses (customer_id);
CREATE UNIQUE INDEX saved_addresses_shipping ON saved_addresses (customer_id) WHERE is_default_shipping;
CREATE UNIQUE INDEX saved_addresses_billing ON saved_addresses (customer_id) WHERE is_default_billing;

-- A token names its session, and works only while that row exists.
CREATE TABLE sessions (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  customer_id bigint NOT NULL REFERENCES customers ON DELETE CASCADE,
  expires_at timestamptz NOT NULL
);
CREATE INDEX sessions_customer ON sessions (customer_id);
CREATE INDEX sessions_expiry ON sessions (expires_at);

-- A mail that was asked for. Its token is made when it is sent. customer_id is null if the email has no account.
CREATE TABLE account_mails (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  customer_id bigint REFERENCES customers ON DELETE CASCADE,
  purpose text NOT NULL CHECK (purpose IN ('RESET', 'VERIFY')),
  token_hash bytea UNIQUE,
  expires_at timestamptz NOT NULL,
  sent_at timestamptz,
  used_at timestamptz
);
CREATE INDEX account_mails_customer ON account_mails (customer_id);
CREATE INDEX account_mails_untried ON account_mails (id) WHERE token_hash IS NULL AND customer_id IS NOT NULL;
CREATE INDEX account_mails_expiry ON account_mails (expires_at);

CREATE TABLE staff_keys (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name text NOT NULL,
  hash bytea NOT NULL UNIQUE,
  ends_with text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  revoked_at timestamptz
);
