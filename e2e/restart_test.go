package e2e

import (
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (s *server) awaitReadiness(status int, reason string) {
	s.t.Helper()
	eventually(s.t, "/readyz says "+http.StatusText(status)+" "+reason, func() bool {
		got, _, text := s.page("/readyz")
		return got == status && strings.Contains(text, reason)
	})
}

func TestRollingRestartFailsNoRequest(t *testing.T) {
	s := newShop(t)
	buyers, variant := s.guests(16), s.variant("5", 1_000_000)
	const delay = "ONCECART_DRAIN_DELAY=2s"
	// Like a load balancer, the buyers go to a server until its readiness fails. None of them retries.
	var serving atomic.Pointer[server]
	var placed atomic.Int64
	var done atomic.Bool
	var buying sync.WaitGroup
	stopBuying := func() { done.Store(true); buying.Wait() }
	defer stopBuying()
	serving.Store(s.start(delay))
	for _, buyer := range buyers {
		buying.Go(func() {
			for !done.Load() {
				answer := buyer.via(serving.Load()).mutate("placeOrder", orderOf(line(variant, 1)), "")
				if !assert.Equal(t, "OK", answer.code(), answer.body.Raw) {
					return
				}
				placed.Add(1)
			}
		})
	}

	for _, next := range []*server{s.start(delay), s.server} {
		old, before := serving.Load(), placed.Load()
		eventually(t, "the server is busy", func() bool { return placed.Load() > before+50 || t.Failed() })
		require.NoError(t, old.process.Process.Signal(syscall.SIGTERM))
		old.awaitReadiness(http.StatusServiceUnavailable, "stopping")
		serving.Store(next)
		<-old.exited
		require.Zero(t, old.process.ProcessState.ExitCode())
	}

	stopBuying()
	require.EqualValues(t, placed.Load(), s.count("orders"))
}

func TestStoppingFinishesTheWritesUnderWay(t *testing.T) {
	s := newStoppedShop(t)
	server, tap := s.startTapped()
	s.use(server)
	buyer, variant := s.guest(), s.variant("5", 10)
	socket := buyer.socket(nil)

	awaitBatch, releaseBatch := tap.stall(t, "order_ids")
	placed := inBackground(func() answer { return buyer.mutate("placeOrder", orderOf(line(variant, 1)), "") })
	awaitBatch()
	awaitSocket, releaseSocket := tap.stall(t, `INSERT INTO "customers"`)
	bySocket := socket.subscribe(newGuest, nil)
	awaitSocket()
	require.NoError(t, server.process.Process.Signal(syscall.SIGTERM))
	eventually(t, "the server stops listening", func() bool {
		conn, err := net.Dial("tcp", strings.TrimPrefix(server.url, "http://"))
		return err != nil || conn.Close() != nil
	})

	releaseBatch()
	(<-placed).ok()
	releaseSocket()
	require.NotEmpty(t, bySocket.next().ok().text("token"))
	bySocket.ends("complete")
	bySocket.ends("broken")
	<-server.exited
	require.Zero(t, server.process.ProcessState.ExitCode())
}

func TestReadinessFollowsThePrimary(t *testing.T) {
	s := newShop(t)
	address, err := url.Parse(s.databaseURL)
	require.NoError(t, err)
	name := strings.TrimPrefix(address.Path, "/")
	alter := func(change string) {
		_, err := postgres.Exec(t.Context(), "ALTER DATABASE "+name+" "+change)
		require.NoError(t, err)
	}
	disconnect := func() {
		_, err := postgres.Exec(t.Context(), "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1", name)
		require.NoError(t, err)
	}
	s.server.awaitReadiness(http.StatusOK, "")

	alter("ALLOW_CONNECTIONS false")
	disconnect()
	s.server.awaitReadiness(http.StatusServiceUnavailable, "does not answer")
	alive, _, _ := s.server.page("/healthz")
	require.Equal(t, http.StatusOK, alive)

	alter("SET default_transaction_read_only = on")
	alter("ALLOW_CONNECTIONS true")
	s.server.awaitReadiness(http.StatusServiceUnavailable, "read-only")

	alter("RESET default_transaction_read_only")
	s.server.awaitReadiness(http.StatusOK, "")
}

func TestAServerWhosePoolIsFullIsStillReady(t *testing.T) {
	s := newStoppedShop(t)
	first, tap := s.startTapped()
	first.stop(syscall.SIGTERM)
	tappedURL := first.process.Env[len(first.process.Env)-1]
	s.use(s.start(tappedURL + "&pool_max_conns=2"))
	reader := s.guest()

	var stalled atomic.Int64
	released := make(chan struct{})
	release := sync.OnceFunc(func() { close(released) })
	defer release()
	tap.on(func(sql, _ string) verdict {
		if !strings.Contains(sql, "transaction_read_only") && !strings.Contains(sql, "ping") {
			stalled.Add(1)
			<-released
		}
		return pass
	})
	read := inBackground(func() answer { return reader.query("{ viewer { id } }") })
	written := inBackground(func() answer { return s.anonymous.query(newGuest) })
	eventually(t, "both connections are in use", func() bool { return stalled.Load() >= 2 })

	status, _, reason := s.server.page("/readyz")
	require.Equal(t, http.StatusOK, status, reason)
	release()
	(<-read).ok()
	<-written
}
