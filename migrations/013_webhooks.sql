-- +goose Up
-- enabled_at is null while a webhook is disabled.
CREATE TABLE webhooks (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  url text NOT NULL,
  description text NOT NULL,
  event_types text[] NOT NULL,
  secret text NOT NULL,
  old_secret text,
  old_secret_until timestamptz,
  enabled_at timestamptz,
  created_at timestamptz NOT NULL DEFAULT now()
);

-- A delivery has its own copy of the event, so it outlives the outbox's. webhook_id is no foreign key, since
-- deleting a webhook would then take as long as its log is; what it leaves is hidden, and pruned with the rest.
CREATE TABLE webhook_deliveries (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  webhook_id bigint NOT NULL,
  event_id bigint NOT NULL,
  event_created_at timestamptz NOT NULL,
  event_sequence bigint NOT NULL,
  event_type text NOT NULL,
  event_subject text NOT NULL,
  event_data json NOT NULL,
  status text NOT NULL DEFAULT 'PENDING' CHECK (status IN ('PENDING', 'SUCCEEDED', 'FAILED')),
  failures int NOT NULL DEFAULT 0,
  next_attempt_at timestamptz DEFAULT now(),
  attempts jsonb NOT NULL DEFAULT '[]',
  created_at timestamptz NOT NULL DEFAULT now(),
  CHECK ((status = 'PENDING') = (next_attempt_at IS NOT NULL)),
  UNIQUE (event_id, webhook_id)
);
CREATE INDEX webhook_deliveries_due ON webhook_deliveries (webhook_id, next_attempt_at, id) WHERE next_attempt_at IS NOT NULL;
CREATE INDEX webhook_deliveries_log ON webhook_deliveries (webhook_id, status, id);
