//go:build scale

package e2e

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

func TestScalePgBouncerInTransactionMode(t *testing.T) {
	program, _ := exec.LookPath("pgbouncer")
	program = cmp.Or(program, "/usr/sbin/pgbouncer")
	version, err := exec.Command(program, "--version").Output()
	require.NoError(t, err)
	var major, minor int
	_, err = fmt.Sscanf(string(version), "PgBouncer %d.%d", &major, &minor)
	require.NoError(t, err)
	settings := map[string]string{"without prepared statements": ""}
	if major > 1 || minor >= 21 {
		settings = map[string]string{
			"without prepared statements": "max_prepared_statements = 0", "with prepared statements": "max_prepared_statements = 200",
		}
	}

	t.Parallel()
	for name, setting := range settings {
		t.Run(name, func(t *testing.T) {
			site, direct := newSite(t), shopOn(t, newDatabase(t, "template1"))
			config, err := pgconn.ParseConfig(direct.databaseURL)
			require.NoError(t, err)
			// Round robin hands each transaction another session, so nothing can lean on the last one's by luck.
			site.start(syscall.SIGKILL, program, site.write("pgbouncer.ini", `[databases]
postgres = host=%s dbname=%s user=%s password=%s
[pgbouncer]
unix_socket_dir = %s
listen_port = 6432
auth_type = any
pool_mode = transaction
default_pool_size = 8
server_round_robin = 1
%s
`, config.Host, config.Database, config.User, config.Password, site.dir, setting))
			awaitPostgres(t, site.url(6432))
			s := shopOn(t, direct.databaseURL, "DATABASE_URL="+site.url(6432), "REDIS_URL="+servers.RedisURL, "ONCECART_DEMO=true")
			s.use(s.start())
			pair := []*server{s.server, s.start()}

			guests, variant := s.guests(60), s.variant("5", 40)
			inputs := make([]obj, len(guests))
			for i := range inputs {
				inputs[i] = orderOf(line(variant, 1))
			}
			orders := race(120, func(i int) answer { return guests[i/2].via(pair[i%2]).place(inputs[i/2]) })
			require.Equal(t, map[string]int{"OK": 80, "OUT_OF_STOCK": 40}, tally(orders))
			require.Equal(t, 40, s.count("orders"))

			for name, specimen := range specimens {
				call := specimen(s)
				call.caller.insist(name, call.input, objectsOf(schema().Mutation.Fields.ForName(name))).ok()
			}
			s.staff.query(`{ lockWaits { pid } }`).ok()
			s.relayed("webhooks")
			eventually(t, "jobs have run", func() bool { return s.count("river_job WHERE state = 'completed'") > 0 })
			s.must("audit")
			s.refuses("straight to PostgreSQL", "backup", filepath.Join(t.TempDir(), "shop.dump"))
			require.NotContains(t, pair[0].output()+pair[1].output(), `"level":"ERROR"`)

			// Whichever session this gets has served many transactions by now.
			prepared := shopOn(t, site.url(6432)+"&default_query_exec_mode=exec").count("pg_prepared_statements")
			require.Equal(t, name == "with prepared statements", prepared > 0)
		})
	}
}

func TestScaleReplicaServesOnlyTheCatalogue(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	s := site.primary(1).shop
	standby := site.standby(2, 1)
	s.env = append(s.env, "ONCECART_REPLICA_URL="+standby.databaseURL, withMetrics)
	patient, strict := s.start("ONCECART_REPLICA_MAX_LAG=1h"), s.start("ONCECART_REPLICA_MAX_LAG=1s")
	s.use(patient)
	variant := s.variant("5", 2)
	shown := func(via *server) int {
		return s.anonymous.via(via).node(variant, "... on Variant { quantityAvailable }").ok().int("quantityAvailable")
	}
	eventually(t, "the replica is in use", func() bool { return patient.metric("replica_in_use") == 1 && standby.count("variants") == 1 })
	standby.exec("SELECT pg_wal_replay_pause()")
	eventually(t, "replay is paused", func() bool {
		return standby.count("pg_get_wal_replay_pause_state() AS state WHERE state = 'paused'") == 1
	})

	// The replica has never heard of this buyer, the order or its key.
	buyer, input := s.guest(), orderOf(line(variant, 2))
	order := buyer.place(input).ok().text("order.id")
	require.True(t, buyer.place(input).ok().replayed())
	require.Equal(t, order, buyer.node(order, "").ok().text("id"))
	buyer.place(orderOf(line(variant, 1))).is("OUT_OF_STOCK")
	buyer.buy(s.variant("7", 1), 1)
	require.Zero(t, s.stock(variant), "staff read the primary")
	require.Equal(t, 2, shown(patient), "shoppers read the replica")
	eventually(t, "a replica that is too far behind is passed over", func() bool { return strict.metric("replica_in_use") == 0 && shown(strict) == 0 })

	standby.exec("SELECT pg_wal_replay_resume()")
	eventually(t, "it has caught up", func() bool { return shown(patient) == 0 && strict.metric("replica_in_use") == 1 })
	standby.crash()
	eventually(t, "a replica that is gone is passed over", func() bool { return patient.metric("replica_in_use") == 0 })
	require.Len(t, s.anonymous.titles("first: 10"), 2)
	s.must("audit")
}

func TestScaleFailoverToASynchronousStandbyLosesNothing(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	primary := site.primary(1)
	standby := site.standby(2, 1)
	primary.exec("ALTER SYSTEM SET synchronous_standby_names = '*'")
	primary.exec("SELECT pg_reload_conf()")
	eventually(t, "the standby is synchronous", func() bool { return primary.count("pg_stat_replication WHERE sync_state = 'sync'") == 1 })
	s := standby.shop
	s.env = append(s.env, "DATABASE_URL="+site.url(2, 1)) // the standby first, which must be passed over
	s.use(s.start())
	pair := []*server{s.server, s.start()}
	guests, variant := s.guests(20), s.variant("5", 1000)

	orders := during(600, func(i int) answer { return guests[i%20].via(pair[i%2]).place(orderOf(line(variant, 1))) }, func() {
		primary.crash()
		standby.exec("SELECT pg_promote()")
	})

	require.Equal(t, map[string]int{"OK": 600}, tally(orders))
	ids := make([]int64, len(orders))
	for i, order := range orders {
		ids[i] = row(order.text("order.id"))
	}
	require.Equal(t, 600, s.count("orders WHERE id = ANY($1)", ids))
	require.Equal(t, 400, s.stock(variant))
	require.Positive(t, s.count("orders WHERE created_at > (SELECT pg_last_xact_replay_timestamp())"), "some came after the failover")
	s.relayed("webhooks")
	s.must("skip-ids")
	require.Greater(t, row(guests[0].buy(variant, 1)), slices.Max(ids)+1_000_000)
	s.must("audit")
}

func TestScaleSentinelFailoverDuringClaims(t *testing.T) {
	s := newStoppedShop(t)
	site, secret := newSite(t), unique()
	program, _ := exec.LookPath("redis-server")
	start := func(port int, settings string, args ...string) (crash func()) {
		config := site.write(fmt.Sprint(port, ".conf"), "bind 127.0.0.1\nport %d\nrequirepass %s\n%s\n", port, secret, settings)
		return site.start(syscall.SIGKILL, cmp.Or(program, "valkey-server"), append([]string{config}, args...)...)
	}
	options := func(port int) *redis.Options {
		return &redis.Options{Addr: "127.0.0.1:" + strconv.Itoa(port), Password: secret}
	}
	first, second, sentinel := freePort(t), freePort(t), freePort(t)
	crash := start(first, "save \"\"\nrepl-diskless-sync-delay 0")
	start(second, fmt.Sprintf("save \"\"\nreplicaof 127.0.0.1 %d\nmasterauth %s", first, secret))
	heir, watcher := redis.NewClient(options(second)), redis.NewSentinelClient(options(sentinel))
	defer heir.Close()
	defer watcher.Close()
	eventually(t, "the replica follows", func() bool { return strings.Contains(heir.Info(t.Context()).Val(), "master_link_status:up") })
	start(sentinel, fmt.Sprintf("sentinel monitor shop 127.0.0.1 %d 1\nsentinel auth-pass shop %s\nsentinel down-after-milliseconds shop 1000",
		first, secret), "--sentinel")
	eventually(t, "the sentinel knows the replica", func() bool {
		replicas := watcher.Replicas(t.Context(), "shop").Val()
		return len(replicas) == 1 && replicas[0]["master-link-status"] == "ok"
	})

	s.env = append(s.env, withMetrics, fmt.Sprintf("REDIS_URL=redis://:%s@127.0.0.1:%d?master_name=shop&password=%[1]s", secret, sentinel))
	s.use(s.start())
	pair, customers := []*server{s.server, s.start()}, s.customers(30)
	claimAll := func(strike func()) {
		coupon := s.coupon(obj{"amountOff": "5", "requiresClaim": true, "totalLimit": 50, "perCustomerLimit": 2})
		codes := tally(during(180, func(i int) answer { return customers[i/6].via(pair[i%2]).claim(coupon) }, strike))
		require.Equal(t, 50, codes["OK"], codes)
		require.Equal(t, 130, codes["COUPON_EXHAUSTED"]+codes["COUPON_LIMIT_REACHED"], codes)
	}

	claimAll(crash)

	eventually(t, "both servers use the promoted replica", func() bool {
		return strings.Contains(heir.Info(t.Context()).Val(), "role:master") && pair[0].metric("redis_up")+pair[1].metric("redis_up") == 2
	})
	require.NoError(t, heir.ConfigResetStat(t.Context()).Err())
	claimAll(func() {})
	require.Contains(t, heir.Info(t.Context(), "commandstats").Val(), "cmdstat_evalsha", "the locks are taken there")
}
