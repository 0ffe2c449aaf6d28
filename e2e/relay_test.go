package e2e

import (
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRelayWaitsForALateEventAndForgetsOneRolledBack(t *testing.T) {
	s := newStoppedShop(t, allowLoopback)
	server, tap := s.startTapped()
	s.use(server)
	hook := s.webhook(nil, "product.*")
	const emit = `INSERT INTO outbox (sequence, type, subject, data) VALUES (1, 'product.updated', $1, '{}')`
	gaps := func() int {
		return s.count("outbox_consumers, unnest(pending) AS gap WHERE name = 'webhooks' AND NOT upper_inf(gap)")
	}

	s.hold(emit, "never")()
	s.variant("5", 0)
	require.Equal(t, "product.created", hook.next().text("type"))
	s.relayed("webhooks")
	eventually(t, "the gap that a rollback left is forgotten", func() bool { return gaps() == 0 })

	late, err := s.db.Begin(t.Context())
	require.NoError(t, err)
	defer late.Rollback(t.Context())
	_, err = late.Exec(t.Context(), emit, "late")
	require.NoError(t, err)
	s.variant("5", 0)
	require.Equal(t, "product.created", hook.next().text("type"), "an open write holds nothing back")

	var looks atomic.Int32
	tap.on(func(sql, _ string) verdict {
		if strings.Contains(sql, "pg_locks") {
			looks.Add(1)
		}
		return pass
	})
	eventually(t, "the relay has seen the gap, and twice come back to it", func() bool { return looks.Load() >= 3 })
	require.Equal(t, 1, gaps())
	require.NoError(t, late.Commit(t.Context()))
	require.Equal(t, "late", hook.next().text("subject"))
}

func TestRelayMovesToAnotherServerAfterAKill(t *testing.T) {
	s := newShop(t, allowLoopback)
	variant, buyer := s.variant("5", 1000), s.guest()
	hook := s.webhook(nil, "order.placed")
	buyer.buy(variant, 1)
	seen := map[string]string{}
	note := func(event post) { seen[event.text("id")] = event.text("subject") }
	note(hook.next()) // so the first server has the lease
	first, second := s.server, s.start()
	order := func(int) answer { return buyer.via(second).place(orderOf(line(variant, 1))) }

	race(50, order)
	first.stop(syscall.SIGKILL)
	race(49, order)

	s.use(second)
	s.deliveries(hook.id, "SUCCEEDED", 100)
	for len(hook.posts) > 0 {
		note(hook.next())
	}
	orders := map[string]bool{}
	for _, subject := range seen {
		orders[subject] = true
	}
	require.Len(t, seen, 100, "an event sent twice keeps its id")
	require.Len(t, orders, 100)
}
