-- +goose Up
-- The server only appends here, and staff look keys up. Fingerprints are left behind: one would confirm a guess
-- at what a customer typed, and erasing the customer could not find it here.
CREATE TABLE idempotency_archive (
  caller_id bigint NOT NULL,
  object_id bigint NOT NULL,
  created_at timestamptz NOT NULL,
  scope text NOT NULL,
  key text NOT NULL,
  status text NOT NULL,
  errors jsonb,
  trace_id text NOT NULL
);
-- Keys are random, so writing this index is most of the cost of archiving. A hash keeps it to a third of the size.
CREATE INDEX idempotency_archive_key ON idempotency_archive (hashtextextended(key, caller_id));

-- The page of idempotency_records at which the archiver goes on.
CREATE TABLE archiver (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  next_page bigint NOT NULL
);
INSERT INTO archiver (next_page) VALUES (0);
