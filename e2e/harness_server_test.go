package e2e

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// server is a running "oncecart serve". A data race or an internal error in it fails the test.
type server struct {
	t       testing.TB
	url     string
	process *exec.Cmd
	exited  chan struct{}
	ready   chan struct{}
	// faulty is set by a test that provokes internal errors.
	faulty bool

	mu      sync.Mutex
	printed strings.Builder
}

// command is the binary with none of the settings of whoever runs the tests.
func command(env []string, args ...string) *exec.Cmd {
	process := exec.Command(binary, args...)
	process.Env = slices.Concat([]string{"PATH=" + os.Getenv("PATH"), "GORACE=atexit_sleep_ms=0"}, env)
	return process
}

// start adds a server to the shop.
func (s *shop) start(env ...string) *server {
	s.t.Helper()
	server := launch(s.t, command(slices.Concat(s.env, env), "serve"))
	server.awaitReady()
	return server
}

// refusedStart is all that a server prints as it refuses these settings.
func (s *shop) refusedStart(env ...string) string {
	s.t.Helper()
	server := launch(s.t, command(slices.Concat(s.env, env), "serve"))
	select {
	case <-server.ready:
		s.t.Fatalf("the server started with %v", env)
	case <-server.exited:
		require.False(s.t, server.process.ProcessState.Success())
	}
	return server.output()
}

// awaitOutput waits for text to come through the pipe from the server.
func (s *server) awaitOutput(text string) {
	s.t.Helper()
	eventually(s.t, "the server has printed "+text, func() bool { return strings.Contains(s.output(), text) })
}

func launch(t testing.TB, process *exec.Cmd) *server {
	s := &server{t: t, process: process, exited: make(chan struct{}), ready: make(chan struct{})}
	process.Stdout, process.Stderr = s, s
	require.NoError(t, process.Start())
	go func() {
		_ = process.Wait()
		close(s.exited)
	}()
	t.Cleanup(func() {
		s.stop(syscall.SIGTERM)
		require.NotContains(t, s.output(), "DATA RACE")
		if !s.faulty {
			require.NotContains(t, s.output(), "request failed")
		}
		if t.Failed() {
			t.Log(s.output())
		}
	})
	return s
}

var announcement = regexp.MustCompile(`(http://\S+)/graphql\n`)

func (s *server) Write(text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.printed.Write(text)
	if s.url == "" {
		if found := announcement.FindStringSubmatch(s.printed.String()); found != nil {
			s.url = found[1]
			close(s.ready)
		}
	}
	return len(text), nil
}

func (s *server) output() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.printed.String()
}

func (s *server) awaitReady() {
	s.t.Helper()
	select {
	case <-s.ready:
	case <-s.exited:
		s.t.Fatalf("the server did not start:\n%s", s.output())
	}
}

// stop signals the server and waits for it to exit.
func (s *server) stop(signal syscall.Signal) {
	httpClient.CloseIdleConnections()
	_ = s.process.Process.Signal(signal) // it may have gone already
	<-s.exited
}

func (s *server) page(path string) (status int, _ http.Header, text string) {
	s.t.Helper()
	response, err := httpClient.Get(s.url + path)
	require.NoError(s.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	return response.StatusCode, response.Header, string(body)
}
