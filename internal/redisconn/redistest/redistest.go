// Package redistest gives tests a real Redis, and a line to it that they can freeze.
package redistest

import (
	"io"
	"log"
	"net"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"oncecart/internal/localdb/localdbtest"
	"oncecart/internal/redisconn"
)

// URL is the Redis that Main started.
var URL string

// Main runs a package's tests beside a throwaway Redis.
func Main(m *testing.M) {
	servers, stop, err := localdbtest.Start()
	if err != nil {
		log.Fatal(err)
	}
	defer stop()
	URL = Patient(servers.RedisURL)
	m.Run()
}

// Patient is a URL under which a busy machine's slow answer is not taken for an outage.
func Patient(redisURL string) string {
	return redisURL + "?dial_timeout=30s&read_timeout=30s&pool_timeout=30s"
}

// Open gives a client that closes with the test.
func Open(t *testing.T, url, shopID string) *redisconn.Client {
	client, err := redisconn.Open(url, shopID)
	require.NoError(t, err)
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// Line is a proxy to a Redis.
type Line struct {
	URL    string
	frozen atomic.Bool
}

// NewLine listens until the test ends.
func NewLine(t *testing.T, redisURL string) *Line {
	target, err := redis.ParseURL(redisURL)
	require.NoError(t, err)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })

	proxied := url.URL{Scheme: "redis", User: url.UserPassword(target.Username, target.Password), Host: listener.Addr().String()}
	line := &Line{URL: proxied.String()}
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			if far, err := new(net.Dialer).DialContext(t.Context(), target.Network, target.Addr); err == nil {
				go line.carry(near, far)
				go line.carry(far, near)
			}
		}
	}()
	return line
}

// Freeze keeps connections open and lets nothing through, as a stopped process or a broken network does.
func (l *Line) Freeze() { l.frozen.Store(true) }

// Thaw lets through what is sent from now on.
func (l *Line) Thaw() { l.frozen.Store(false) }

func (l *Line) carry(from, to net.Conn) {
	defer to.Close()
	_, _ = io.Copy(gate{l, to}, from) // it ends when either side hangs up
}

type gate struct {
	line *Line
	to   io.Writer
}

func (g gate) Write(data []byte) (int, error) {
	if g.line.frozen.Load() {
		return len(data), nil
	}
	return g.to.Write(data)
}
