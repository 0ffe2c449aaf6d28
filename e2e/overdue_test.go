package e2e

import (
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
	awaitCommit, proceed := tap.stallCommitOf(t, `INSERT INTO "orders"`)
	input, first := orderOf(line(variant, 1)), make(chan answer, 1)
	go func() { first <- buyer.via(frozen).place(input) }()
	awaitCommit()
	require.NoError(t, frozen.process.Process.Signal(syscall.SIGSTOP))
	thaw := func() {
		_ = frozen.process.Process.Signal(syscall.SIGCONT)
		proceed()
	}
	defer thaw()

	order := buyer.place(input).ok()

	require.False(t, order.replayed())
	require.Equal(t, 1, s.count("pg_stat_activity WHERE datname = current_database() AND query LIKE 'SET LOCAL%' AND state = 'idle in transaction'"))
	thaw()
	require.Equal(t, order.text("order.id"), (<-first).ok().text("order.id"))
	require.Equal(t, 9, s.stock(variant))
	s.server.awaitOutput("overdue")
}
