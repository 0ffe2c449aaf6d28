//go:build scale

package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"
)

// site runs one test's outside servers in a directory of its own. PostgreSQL and PgBouncer refuse to run as root,
// so all run as the account that owns the shared server's socket.
type site struct {
	t       *testing.T
	dir     string
	account *syscall.Credential
}

func newSite(t *testing.T) *site {
	dir, err := os.MkdirTemp("/tmp", "oncecart-scale-") // short, for the sockets' sake
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	s := &site{t: t, dir: dir}
	if os.Geteuid() == 0 {
		var stat syscall.Stat_t
		require.NoError(t, syscall.Stat(servers.SocketDir, &stat))
		s.account = &syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}
	}
	s.own(dir)
	return s
}

func (s *site) own(path string) {
	if s.account != nil {
		require.NoError(s.t, os.Chown(path, int(s.account.Uid), int(s.account.Gid)))
	}
}

func (s *site) write(name, format string, args ...any) string {
	path := filepath.Join(s.dir, name)
	require.NoError(s.t, os.WriteFile(path, fmt.Appendf(nil, format, args...), 0o600))
	s.own(path)
	return path
}

func (s *site) command(program string, args ...string) *exec.Cmd {
	process := exec.Command(program, args...)
	process.Dir, process.SysProcAttr = s.dir, &syscall.SysProcAttr{Credential: s.account}
	return process
}

func (s *site) run(program string, args ...string) {
	output, err := s.command(program, args...).CombinedOutput()
	require.NoError(s.t, err, string(output))
}

// start runs a server until crash is called or the test ends. quit is the signal that ends it on the spot.
func (s *site) start(quit syscall.Signal, program string, args ...string) (crash func()) {
	process := launch(s.t, s.command(program, args...))
	crash = sync.OnceFunc(func() { process.stop(quit) })
	s.t.Cleanup(crash)
	return crash
}

// node is a PostgreSQL server that listens only on a socket in the site's directory, which its port names.
type node struct {
	*shop
	crash func()
}

func (s *site) url(ports ...int) string {
	hosts, numbers := s.dir, strconv.Itoa(ports[0])
	for _, port := range ports[1:] {
		hosts, numbers = hosts+","+s.dir, numbers+","+strconv.Itoa(port)
	}
	return "postgres:///postgres?user=shop&host=" + hosts + "&port=" + numbers
}

func postgresProgram(name string) string { return filepath.Join(servers.PostgresBinDir, name) }

func (s *site) primary(port int) node {
	s.run(postgresProgram("initdb"), "--pgdata", strconv.Itoa(port), "--username=shop", "--auth=trust", "--no-sync", "--encoding=UTF8")
	return s.startNode(port)
}

func (s *site) standby(port, of int) node {
	s.run(postgresProgram("pg_basebackup"), "--pgdata", strconv.Itoa(port), "--dbname", s.url(of), "--write-recovery-conf", "--checkpoint=fast", "--no-sync")
	return s.startNode(port)
}

// startNode turns fsync off, since only processes crash here and the machine does not.
func (s *site) startNode(port int) node {
	crash := s.start(syscall.SIGQUIT, postgresProgram("postgres"), "-D", strconv.Itoa(port), "-p", strconv.Itoa(port), "-k", s.dir, "-h", "", "-F")
	awaitPostgres(s.t, s.url(port))
	return node{shopOn(s.t, s.url(port)), crash}
}

func awaitPostgres(t *testing.T, url string) {
	eventually(t, "the server answers", func() bool {
		conn, err := pgconn.Connect(t.Context(), url)
		return err == nil && conn.Close(t.Context()) == nil
	})
}

func freePort(t *testing.T) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

// during makes calls, a few at a time, and strikes once a third of them have been answered.
func during(count int, call func(i int) answer, strike func()) []answer {
	var answered atomic.Int64
	due, turns, answers := make(chan struct{}), make(chan struct{}, 16), make(chan []answer, 1)
	go func() {
		answers <- race(count, func(i int) answer {
			turns <- struct{}{}
			defer func() {
				if answered.Add(1) == int64(count/3) {
					close(due)
				}
				<-turns
			}()
			return call(i)
		})
	}()
	<-due
	strike()
	return <-answers
}
