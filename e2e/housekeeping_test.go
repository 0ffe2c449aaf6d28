package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOldRecordsAreArchived(t *testing.T) {
	s := newShop(t)
	buyer, variant := s.guest(), s.variant("5", 1)
	input := orderOf(line(variant, 1))
	order := buyer.place(input).ok().text("order.id")
	s.awaitFirstSweeps("archive idempotency records")
	s.exec("UPDATE idempotency_records SET created_at = now() - interval '8 days' WHERE key = $1", input["clientMutationId"])
	// Enough for several steps, with the kinds mixed on every page.
	s.exec(`INSERT INTO idempotency_records (caller_id, object_id, created_at, scope, key, fingerprint, status, trace_id)
		SELECT 0, 0, now() - (ARRAY[8, 6])[n % 2 + 1] * interval '1 day', 'filler', n::text, '', (ARRAY['SUCCEEDED', 'FAILED', 'PROCESSING'])[n % 3 + 1], ''
		FROM generate_series(1, 12000) AS n`)
	release := s.hold("SELECT FROM idempotency_records WHERE scope = 'filler' AND key = '6' FOR UPDATE")
	archived := func(want int) {
		eventually(t, "the records are archived", func() bool { return s.count("idempotency_archive") >= want })
		require.Equal(t, want, s.count("idempotency_archive"))
		require.Equal(t, 12000, s.count("idempotency_records WHERE scope = 'filler'")+s.count("idempotency_archive WHERE scope = 'filler'"))
		require.Equal(t, 4000, s.count("idempotency_records WHERE status = 'PROCESSING'"))
	}

	s.restartSweeps()
	archived(4000) // with the order's, and without the one that is held
	require.Zero(t, s.count("idempotency_records WHERE key = $1", input["clientMutationId"]))
	require.Equal(t, order, buyer.via(s.server).place(input).ok().text("order.id"), "an order's key outlives its record")

	release()
	s.restartSweeps("ONCECART_IDEMPOTENCY_RETENTION=5d")
	archived(8001)
	s.exec("DELETE FROM idempotency_records WHERE scope = 'filler'")
}

func TestAShortRetentionIsKeptBehindManyYoungRecords(t *testing.T) {
	s := newStoppedShop(t, "ONCECART_IDEMPOTENCY_RETENTION=30m")
	s.exec("ALTER TABLE idempotency_records SET (fillfactor = 10)") // a page for each record
	s.exec(`INSERT INTO idempotency_records (caller_id, object_id, created_at, scope, key, fingerprint, status, trace_id)
		SELECT 0, 0, now() - (n / 2200) * interval '1 hour', 'filler', n::text, '', 'FAILED', repeat('x', 500) FROM generate_series(1, 2200) AS n`)

	s.start()

	eventually(t, "the last record is archived", func() bool { return s.count("idempotency_archive") == 1 })
	require.Equal(t, 1, s.count("river_job WHERE args->>'name' = 'archive idempotency records'"), "in the first run")
}

func TestOnlyWhatIsOldAndDeliveredIsPruned(t *testing.T) {
	s := newShop(t, allowLoopback, "ONCECART_WEBHOOK_RETRIES=1h")
	sound, failing := s.webhook(nil, "product.created"), s.webhook(http.NotFound, "product.created")
	s.variant("5", 0)
	s.deliveries(sound.id, "SUCCEEDED", 1)
	s.awaitFirstSweeps("prune webhook deliveries", "prune events")
	s.exec("UPDATE webhook_deliveries SET created_at = now() - interval '15 days'")
	s.exec(`INSERT INTO outbox (sequence, type, subject, data) SELECT 1, 'collection.updated', n::text, '{}' FROM generate_series(1, 5000) AS n`)
	s.exec("UPDATE outbox SET created_at = now() - interval '2 days'")
	s.exec(`INSERT INTO outbox_consumers (name, pending, lease_until)
		SELECT 'behind', int8multirange(int8range(id, NULL)), now() FROM outbox WHERE subject = '4901'
		UNION ALL SELECT 'abandoned', '{[1,)}', now() - interval '8 days'`)
	s.variant("5", 0)
	s.deliveries(sound.id, "SUCCEEDED", 2)
	s.relayed("webhooks")
	young := s.count("outbox WHERE created_at > now() - interval '1 day'")

	s.restartSweeps()
	eventually(t, "both are pruned", func() bool { return s.count("outbox") <= young+100 && s.count("webhook_deliveries") < 4 })
	require.Equal(t, young+100, s.count("outbox"))
	s.deliveries(sound.id, "SUCCEEDED", 1)
	s.deliveries(failing.id, "PENDING", 2)

	s.exec("DELETE FROM outbox_consumers WHERE name = 'behind'")
	s.restartSweeps()
	eventually(t, "the rest is pruned", func() bool { return s.count("outbox WHERE type = 'collection.updated'") == 0 })
	require.Equal(t, young, s.count("outbox"))
}

func TestBadEventSettingsStopTheServer(t *testing.T) {
	s := newStoppedShop(t)
	for setting, complaint := range map[string]string{
		"ONCECART_IDEMPOTENCY_RETENTION=0":                    "such as 36h or 7d",
		"ONCECART_WEBHOOK_NETWORKS=everything":                "webhook-networks",
		"ONCECART_WEBHOOK_RETRIES=5s,-1m":                     "ONCECART_WEBHOOK_RETRIES",
		"NATS_URL=nats://user:hunter2@127.0.0.1:not-a-number": "NATS_URL",
	} {
		output := s.refusedStart(setting)
		require.Contains(t, output, complaint)
		require.NotContains(t, output, "hunter2")
	}
}
