package e2e

import (
	"context"
	"fmt"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"oncecart/internal/redisconn/redistest"
	"oncecart/models"
)

const adminToken = "the-staff-token-of-the-tests"

// shop is one test's database, with a server. When the test ends the audit must pass.
type shop struct {
	t           testing.TB
	databaseURL string
	db          *pgxpool.Pool
	env         []string
	server      *server
	staff       client
	anonymous   client
	// corrupted is set by a test that breaks an invariant on purpose.
	corrupted bool
}

var databases atomic.Int64

// newShop makes the test parallel and starts a shop. env is added to the environment of its processes.
func newShop(t *testing.T, env ...string) *shop {
	s := newStoppedShop(t, env...)
	s.use(s.start())
	return s
}

func newStoppedShop(t *testing.T, env ...string) *shop {
	t.Parallel()
	s := shopOn(t, newDatabase(t, "migrated"), append([]string{"REDIS_URL=" + redistest.Patient(servers.RedisURL)}, env...)...)
	s.exec("DELETE FROM shop")
	t.Cleanup(func() {
		if !s.corrupted {
			output, err := s.run("audit")
			require.NoError(t, err, output)
			s.db.Reset() // the test may have ended its connections
			var unlisted []string
			require.NoError(t, s.db.QueryRow(context.Background(),
				"SELECT array_agg(DISTINCT type) FROM outbox WHERE type <> ALL($1)", models.EventTypes).Scan(&unlisted))
			require.Empty(t, unlisted, "events that webhooks cannot ask for")
		}
	})
	return s
}

// shopOn is the shop in a database as it stands, with no server, no Redis and no audit at the end.
func shopOn(t testing.TB, url string, env ...string) *shop {
	pool, err := pgxpool.New(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	return &shop{t: t, databaseURL: url, db: pool, env: append([]string{
		"DATABASE_URL=" + url, "ONCECART_ADDR=127.0.0.1:0", "ONCECART_ADMIN_TOKEN=" + adminToken, "ONCECART_RATE_LIMIT=off",
	}, env...)}
}

func newDatabase(t testing.TB, template string) string {
	name := fmt.Sprint("shop_", databases.Add(1))
	_, err := postgres.Exec(t.Context(), "CREATE DATABASE "+name+" TEMPLATE "+template)
	require.NoError(t, err)
	return databaseURL(name)
}

func databaseURL(name string) string {
	address, _ := url.Parse(servers.DatabaseURL)
	address.Path = "/" + name
	return address.String()
}

// use makes a server the one that s.staff, s.anonymous and new clients talk to.
func (s *shop) use(server *server) {
	s.server = server
	s.anonymous = client{t: s.t, server: server}
	s.staff = s.anonymous.as(adminToken)
}

// run runs a command on the shop and returns all that it printed.
func (s *shop) run(args ...string) (string, error) {
	output, err := command(s.env, args...).CombinedOutput()
	return string(output), err
}

func (s *shop) exec(sql string, args ...any) {
	s.t.Helper()
	_, err := s.db.Exec(s.t.Context(), sql, args...)
	require.NoError(s.t, err)
}

// count is the number of rows in "table WHERE condition".
func (s *shop) count(rows string, args ...any) (count int) {
	s.t.Helper()
	require.NoError(s.t, s.db.QueryRow(s.t.Context(), "SELECT count(*) FROM "+rows, args...).Scan(&count))
	return count
}

// lockWaits is how many of the shop's statements are waiting for a lock.
func (s *shop) lockWaits() int {
	return s.count("pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'")
}

// events are the types of a subject's events, in sequence.
func (s *shop) events(subject string) []string {
	s.t.Helper()
	rows, _ := s.db.Query(s.t.Context(), "SELECT type FROM outbox WHERE subject = $1 ORDER BY sequence", subject)
	types, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(s.t, err)
	return types
}

// hold runs a statement in a transaction of an outsider's, which stays open until release is called.
func (s *shop) hold(sql string, args ...any) (release func()) {
	s.t.Helper()
	tx, err := s.db.Begin(s.t.Context())
	require.NoError(s.t, err)
	release = func() { _ = tx.Rollback(context.Background()) }
	s.t.Cleanup(release)
	_, err = tx.Exec(s.t.Context(), sql, args...)
	require.NoError(s.t, err)
	return release
}

// eventually waits for what another process does in the background, where there is no signal to wait on.
func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "gave up waiting until %s", what)
	}
}

// in is the shop as a subtest uses it.
func (s *shop) in(t testing.TB) *shop {
	inner := *s
	inner.t = t
	inner.use(s.server)
	return &inner
}
