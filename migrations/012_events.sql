-- +goose Up
-- subject is a global id, and sequence counts that subject's events. A row is never updated.
-- The relay relies on ids being drawn in order, so the identity's CACHE must stay at 1.
CREATE TABLE outbox (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  created_at timestamptz NOT NULL DEFAULT now(),
  sequence bigint NOT NULL,
  type text NOT NULL,
  subject text NOT NULL,
  data json NOT NULL
);

-- pending holds the ids that a consumer has yet to be handed: those to come, and those passed over
-- because they had not committed. holder is the server that works for it until lease_until.
CREATE TABLE outbox_consumers (
  name text PRIMARY KEY,
  pending int8multirange NOT NULL,
  holder text NOT NULL DEFAULT '',
  lease_until timestamptz NOT NULL DEFAULT now()
);

-- The settings hold it to the primary key, however stale the statistics of a table that grows this fast.
-- +goose StatementBegin
CREATE FUNCTION events_among(ids int8multirange, most bigint DEFAULT NULL) RETURNS SETOF outbox
LANGUAGE sql STABLE SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
  SELECT event.* FROM unnest(ids) AS span, LATERAL (
    SELECT * FROM outbox WHERE id >= lower(span) AND id < coalesce(upper(span), 9223372036854775807) ORDER BY id LIMIT most
  ) AS event ORDER BY id LIMIT most
$$;
-- +goose StatementEnd

-- For operators: how long each consumer's next event has waited. A consumer that is up to date has no row.
CREATE VIEW outbox_backlog AS
  SELECT name AS consumer, now() - created_at AS waited FROM outbox_consumers, events_among(pending, 1);
