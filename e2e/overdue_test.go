package e2e

import (
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestServerFrozenMidPipelineLosesItsRowsAndLongWorkDoesNot(t *testing.T) {
	s := newShop(t)
	buyer, variant := s.guest(), s.variant("5", 10)
	// As an import or an audit does, this connection bears the server's name and is in no request.
	s.hold("SET LOCAL application_name = 'oncecart'")

	frozen, tap := s.startTapped()
	stalled, thawed := make(chan struct{}), make(chan struct{})
	stall := sync.OnceFunc(func() { close(stalled) })
	tap.atCommitOf(`INSERT INTO "orders"`, func() verdict {
		stall()
		<-thawed
		return pass
	})
	input, first := orderOf(line(variant, 1)), make(chan answer, 1)
	go func() { first <- buyer.via(frozen).place(input) }()
	<-stalled
	require.NoError(t, frozen.process.Process.Signal(syscall.SIGSTOP))
	thaw := sync.OnceFunc(func() {
		_ = frozen.process.Process.Signal(syscall.SIGCONT)
		close(thawed)
	})
	defer thaw()

	order := buyer.place(input).ok()

	require.False(t, order.replayed())
	require.Equal(t, 1, s.count("pg_stat_activity WHERE datname = current_database() AND query LIKE 'SET LOCAL%' AND state = 'idle in transaction'"))
	thaw()
	require.Equal(t, order.text("order.id"), (<-first).ok().text("order.id"))
	require.Equal(t, 9, s.stock(variant))
	require.Contains(t, s.server.output(), "overdue")
}
