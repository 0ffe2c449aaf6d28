-- +goose Up
-- subject is a global id, and sequence counts that subject's events.
CREATE TABLE outbox (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  created_at timestamptz NOT NULL DEFAULT now(),
  sequence bigint NOT NULL,
  type text NOT NULL,
  subject text NOT NULL,
  data json NOT NULL
);
