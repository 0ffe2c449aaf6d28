package localdb_test

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"oncecart/internal/localdb"
)

const parentDirVariable = "LOCALDB_TEST_PARENT_DIR"

// TestMain lets this binary also play the process that owns the servers, so that a test can signal it.
func TestMain(m *testing.M) {
	if dir := os.Getenv(parentDirVariable); dir != "" {
		playParent(dir)
		return
	}
	m.Run()
}

// playParent prints its servers, prints a line on SIGINT, and ends with its standard input.
func playParent(dir string) {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	servers, err := localdb.Start(context.Background(), dir)
	if err != nil {
		log.Fatal(err)
	}
	output := json.NewEncoder(os.Stdout)
	_ = output.Encode(servers)
	go func() { _ = output.Encode(<-interrupts) }()
	_, _ = io.Copy(io.Discard, os.Stdin)
	if err := servers.Close(); err != nil {
		log.Fatal(err)
	}
}

type parent struct {
	*exec.Cmd
	output  *bufio.Scanner
	servers *localdb.Servers
}

func startParent(t *testing.T, dir string) parent {
	t.Helper()
	cmd := exec.Command(os.Args[0])
	cmd.Env, cmd.Stderr = append(os.Environ(), parentDirVariable+"="+dir), os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := cmd.StdinPipe()
	require.NoError(t, err)
	output, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _, _ = input.Close(), cmd.Wait() })

	started := parent{Cmd: cmd, output: bufio.NewScanner(output)}
	require.True(t, started.output.Scan())
	require.NoError(t, json.Unmarshal(started.output.Bytes(), &started.servers))
	return started
}

func TestKilledParentTakesTheServersWithIt(t *testing.T) {
	t.Parallel()
	dir := newDir(t)
	killed := startParent(t, dir)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(killed.servers.SocketDir)) })
	execute(t, killed.servers, "CREATE TABLE kept AS SELECT 'still here' AS note")
	pids := []int{postgresPID(t, dir), redisPID(t, killed.servers)}

	require.NoError(t, killed.Process.Kill())
	_, err := killed.Process.Wait()
	require.NoError(t, err)

	// At once, while the old PostgreSQL may still be shutting down.
	require.Equal(t, "still here", query[string](t, start(t, dir), "SELECT note FROM kept"))
	for _, pid := range pids {
		eventually(t, func() bool { return syscall.Kill(pid, 0) != nil })
	}
}

func TestCtrlCLeavesTheServersToTheParent(t *testing.T) {
	t.Parallel()
	dir := newDir(t)
	draining := startParent(t, dir)
	postgres, redis := postgresPID(t, dir), redisPID(t, draining.servers)

	// A terminal signals its whole foreground process group.
	require.NoError(t, syscall.Kill(-draining.Process.Pid, syscall.SIGINT))
	require.True(t, draining.output.Scan())

	require.Equal(t, 1, query[int](t, draining.servers, "SELECT 1"))
	require.Equal(t, postgres, postgresPID(t, dir))
	require.Equal(t, redis, redisPID(t, draining.servers))
}

func TestCrashedServersComeBackAtTheSameURLs(t *testing.T) {
	t.Parallel()
	dir := newDir(t)
	servers := start(t, dir)
	execute(t, servers, "CREATE TABLE kept AS SELECT 'still here' AS note")
	postgres, redis := postgresPID(t, dir), redisPID(t, servers)

	require.NoError(t, syscall.Kill(postgres, syscall.SIGKILL))
	require.NoError(t, syscall.Kill(redis, syscall.SIGKILL))

	client := redisClient(t, servers.RedisURL)
	eventually(t, func() bool {
		conn, err := pgx.Connect(t.Context(), servers.DatabaseURL)
		return err == nil && conn.Close(t.Context()) == nil && client.Ping(t.Context()).Err() == nil
	})
	require.Equal(t, "still here", query[string](t, servers, "SELECT note FROM kept"))
	require.NotEqual(t, postgres, postgresPID(t, dir))
	require.NotEqual(t, redis, redisPID(t, servers))
}

// eventually polls, because another program's state sends us no signal.
func eventually(t *testing.T, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, time.Minute, 20*time.Millisecond)
}

func postgresPID(t *testing.T, dir string) int {
	t.Helper()
	line, _, _ := strings.Cut(readFile(t, dir, "postgres", "data", "postmaster.pid"), "\n")
	pid, err := strconv.Atoi(line)
	require.NoError(t, err)
	return pid
}

func redisPID(t *testing.T, servers *localdb.Servers) int {
	t.Helper()
	pid, err := strconv.Atoi(redisClient(t, servers.RedisURL).InfoMap(t.Context(), "server").Item("Server", "process_id"))
	require.NoError(t, err)
	return pid
}
