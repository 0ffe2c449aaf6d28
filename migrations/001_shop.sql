-- +goose Up
CREATE TABLE shop (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  id uuid NOT NULL DEFAULT gen_random_uuid(),
  currency text NOT NULL,
  token_secret bytea NOT NULL
);

-- caller_id is a customer's id, or 0 for all staff. scope is the mutation's name.
CREATE TABLE idempotency_records (
  caller_id bigint NOT NULL,
  object_id bigint NOT NULL,
  created_at timestamptz NOT NULL,
  scope text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  fingerprint bytea NOT NULL,
  status text NOT NULL CHECK (status IN ('PROCESSING', 'SUCCEEDED', 'FAILED')),
  errors jsonb,
  trace_id text NOT NULL,
  PRIMARY KEY (caller_id, key, scope)
);
