package e2e

import (
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"oncecart/internal/broker/natstest"
)

// newShopWithNATS starts a shop that publishes to a nats-server of its own.
func newShopWithNATS(t *testing.T, env ...string) (*shop, *natstest.Server) {
	s := newStoppedShop(t, env...)
	broker, err := natstest.Start(t.Context(), "..", t.TempDir())
	require.NoError(t, err)
	t.Cleanup(broker.Stop)
	s.env = append(s.env, "NATS_URL="+broker.URL)
	s.use(s.start())
	return s, broker
}

func jetStreamOf(t *testing.T, broker *natstest.Server) jetstream.JetStream {
	conn, err := nats.Connect(broker.URL, nats.NoReconnect())
	require.NoError(t, err)
	t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	require.NoError(t, err)
	return js
}

// published is all that the shop's stream holds, in order.
func published(t *testing.T, broker *natstest.Server) (messages []*jetstream.RawStreamMsg) {
	stream, err := jetStreamOf(t, broker).Stream(t.Context(), "oncecart")
	require.NoError(t, err)
	for sequence := range stream.CachedInfo().State.Msgs {
		message, err := stream.GetMsg(t.Context(), sequence+1)
		require.NoError(t, err)
		messages = append(messages, message)
	}
	return messages
}

func TestNATSGetsEachEventOnceAcrossAnOutage(t *testing.T) {
	s, broker := newShopWithNATS(t, allowLoopback)
	buyer, variant := s.guest(), s.variant("5", 1000)
	hook := s.webhook(nil, "order.cancelled")
	order := func(int) answer { return buyer.place(orderOf(line(variant, 1))) }
	first := race(50, order)[0].ok().text("order.id")
	s.relayed("nats")

	broker.Stop()
	require.Equal(t, map[string]int{"OK": 50}, tally(race(50, order)), "the shop sells without NATS")
	buyer.mutate("cancelOrder", obj{"orderId": first}, "").ok()
	cancelled := hook.next()
	require.Equal(t, 1, s.count("outbox_backlog WHERE consumer = 'nats'"))
	// As if the server had died each time between publishing and noting that it had.
	s.exec("UPDATE outbox_consumers SET pending = '{[1,)}' WHERE name = 'nats'")
	require.NoError(t, broker.Resume(t.Context()))
	s.relayed("nats")

	messages := published(t, broker)
	require.Len(t, messages, s.count("outbox"))
	var ofFirst []string
	for _, message := range messages {
		event := gjson.ParseBytes(message.Data)
		require.Equal(t, "oncecart."+event.Get("type").Str, message.Subject)
		require.Equal(t, event.Get("id").Str, message.Header.Get(jetstream.MsgIDHeader))
		if event.Get("subject").Str == first {
			ofFirst = append(ofFirst, event.Raw)
		}
	}
	require.Len(t, ofFirst, 2)
	require.Equal(t, cancelled.Raw, ofFirst[1], "every consumer gets the same event")
}

func TestExampleConsumerHandlesEachEventOnce(t *testing.T) {
	s, broker := newShopWithNATS(t)
	buyer, variant := s.guest(), s.variant("5", 100)
	buyer.buy(variant, 2)
	s.relayed("nats")
	messages := published(t, broker)
	placed := messages[slices.IndexFunc(messages, func(m *jetstream.RawStreamMsg) bool { return m.Subject == "oncecart.order.placed" })]
	_, err := jetStreamOf(t, broker).Publish(t.Context(), placed.Subject, placed.Data) // a repeat that the stream cannot tell
	require.NoError(t, err)
	buyer.buy(variant, 5)

	program, own := filepath.Join(t.TempDir(), "consumer"), newDatabase(t, "template0")
	output, err := exec.Command("env", "CGO_ENABLED=0", "go", "build", "-o", program, "../examples/consumer").CombinedOutput()
	require.NoError(t, err, string(output))
	consumer := exec.Command(program)
	consumer.Env = []string{"NATS_URL=" + broker.URL, "DATABASE_URL=" + own}
	launch(t, consumer)

	db, err := pgxpool.New(t.Context(), own)
	require.NoError(t, err)
	defer db.Close()
	var units int
	eventually(t, "the consumer has counted both orders", func() bool {
		return db.QueryRow(t.Context(), "SELECT units FROM ordered WHERE variant_id = $1", variant).Scan(&units) == nil && units >= 7
	})
	require.Equal(t, 7, units)
}
