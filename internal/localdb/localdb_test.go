package localdb_test

import (
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"oncecart/internal/localdb"
	"oncecart/internal/localdb/localdbtest"
)

func TestDataSurvivesRestart(t *testing.T) {
	t.Parallel()
	dir := newDir(t)
	first := start(t, dir)
	execute(t, first, "CREATE TABLE kept AS SELECT 'still here' AS note")
	require.NoError(t, first.Close())
	require.NoDirExists(t, first.SocketDir)

	require.Equal(t, "still here", query[string](t, start(t, dir), "SELECT note FROM kept"))
}

func TestRunningServers(t *testing.T) {
	t.Parallel()
	dir := newDir(t)
	servers := start(t, dir)

	t.Run("commit durably and open no port", func(t *testing.T) {
		for name, want := range map[string]string{"fsync": "on", "synchronous_commit": "on", "listen_addresses": ""} {
			require.Equal(t, want, query[string](t, servers, "SHOW "+name), name)
		}
		require.Equal(t, map[string]string{"port": "0"}, redisClient(t, servers.RedisURL).ConfigGet(t.Context(), "port").Val())
	})

	t.Run("understand text beyond ASCII", func(t *testing.T) {
		require.Equal(t, "éclair чай", query[string](t, servers, "SELECT lower('ÉCLAIR ЧАЙ')"))
	})

	t.Run("need a password", func(t *testing.T) {
		_, err := pgx.Connect(t.Context(), withUser(t, servers.DatabaseURL, url.UserPassword("oncecart", "wrong")))
		var refusal *pgconn.PgError
		require.ErrorAs(t, err, &refusal)
		require.Equal(t, "28P01", refusal.Code)

		require.ErrorContains(t, redisClient(t, withUser(t, servers.RedisURL, nil)).Ping(t.Context()).Err(), "NOAUTH")
	})

	t.Run("refuse a second start", func(t *testing.T) {
		before := readFile(t, dir, "servers.json")
		_, err := localdb.Start(t.Context(), dir)
		require.ErrorIs(t, err, localdb.ErrInUse)
		require.ErrorContains(t, err, dir)
		require.Equal(t, before, readFile(t, dir, "servers.json"))
		require.Contains(t, readFile(t, dir, "postgres.log"), "ready to accept connections")
	})

	t.Run("can be joined, and outlive the joiner", func(t *testing.T) {
		joined, err := localdb.Join(t.Context(), dir)
		require.NoError(t, err)
		require.Equal(t, servers.DatabaseURL, joined.DatabaseURL)
		require.NoError(t, joined.Close())
		require.Equal(t, 1, query[int](t, joined, "SELECT 1"))
		require.NoError(t, redisClient(t, joined.RedisURL).Ping(t.Context()).Err())
	})
}

func TestSimultaneousJoinsShareOneNewCluster(t *testing.T) {
	t.Parallel()
	dir := newDir(t)
	type result struct {
		servers *localdb.Servers
		err     error
	}
	results := make(chan result)
	for range 2 {
		go func() {
			servers, err := localdb.Join(t.Context(), dir)
			results <- result{servers, err}
		}()
	}
	first, second := <-results, <-results
	require.NoError(t, first.err)
	require.NoError(t, second.err)
	require.Equal(t, first.servers.DatabaseURL, second.servers.DatabaseURL)

	require.NoError(t, first.servers.Close())
	require.NoError(t, second.servers.Close())
	require.NoDirExists(t, first.servers.SocketDir)
}

func TestOtherMajorVersionIsLeftUntouched(t *testing.T) {
	t.Parallel()
	dir := newDir(t)
	data := filepath.Join(dir, "postgres", "data")
	require.NoError(t, os.MkdirAll(data, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(data, "PG_VERSION"), []byte("99\n"), 0o600))
	before := listTree(t, dir)

	_, err := localdb.Start(t.Context(), dir)
	require.ErrorIs(t, err, localdb.ErrOtherMajor)
	require.ErrorContains(t, err, "needs PostgreSQL 99")
	require.Equal(t, before, listTree(t, dir))
}

func TestFailedStartSaysWhyAndFreesTheDirectory(t *testing.T) {
	t.Parallel()
	dir := newDir(t)
	require.NoError(t, start(t, dir).Close())
	settings := filepath.Join(dir, "postgres", "data", "postgresql.auto.conf")

	require.NoError(t, os.WriteFile(settings, []byte("no_such_setting = 1\n"), 0o600))
	_, err := localdb.Start(t.Context(), dir)
	require.ErrorContains(t, err, `unrecognized configuration parameter "no_such_setting"`)

	require.NoError(t, os.WriteFile(settings, nil, 0o600))
	start(t, dir)
}

func TestAwkwardDirectory(t *testing.T) {
	t.Parallel()
	private := filepath.Join(newDir(t), "private")
	require.NoError(t, os.Mkdir(private, 0o700))
	dir := filepath.Join(private, strings.Repeat("long name ", 20), "it's [é]")
	// What an interrupted first start leaves.
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "postgres.new", "data", "base"), 0o700))

	if os.Geteuid() == 0 && runtime.GOOS != "linux" {
		_, err := localdb.Start(t.Context(), dir)
		require.ErrorContains(t, err, "cannot enter it")
		return
	}
	servers := start(t, dir)
	execute(t, servers, "CREATE DATABASE another")
	execute(t, servers, "CHECKPOINT")
}

func newDir(t *testing.T) string {
	t.Helper()
	dir, err := localdbtest.MakeDir()
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(dir)) })
	return dir
}

func start(t *testing.T, dir string) *localdb.Servers {
	t.Helper()
	servers, err := localdb.Start(t.Context(), dir)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, servers.Close()) })
	return servers
}

func execute(t *testing.T, servers *localdb.Servers, sql string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), servers.DatabaseURL)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), sql)
	require.NoError(t, err)
}

func query[T any](t *testing.T, servers *localdb.Servers, sql string) (value T) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), servers.DatabaseURL)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	require.NoError(t, conn.QueryRow(t.Context(), sql).Scan(&value))
	return value
}

func redisClient(t *testing.T, address string) *redis.Client {
	t.Helper()
	options, err := redis.ParseURL(address)
	require.NoError(t, err)
	client := redis.NewClient(options)
	t.Cleanup(func() { require.NoError(t, client.Close()) })
	return client
}

func withUser(t *testing.T, address string, user *url.Userinfo) string {
	t.Helper()
	parsed, err := url.Parse(address)
	require.NoError(t, err)
	parsed.User = user
	return parsed.String()
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(content)
}

// listTree describes every file under dir by mode, size and time of change.
func listTree(t *testing.T, dir string) (files []string) {
	t.Helper()
	require.NoError(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		info, err := os.Lstat(path)
		if err == nil {
			files = append(files, fs.FormatFileInfo(info)+info.ModTime().String())
		}
		return err
	}))
	return files
}
