package localdb

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/url"
	"path/filepath"
)

// Nothing is saved and anything may be evicted, because no answer depends on what Redis holds.
const redisConfig = `port 0
unixsocket %s
unixsocketperm 600
requirepass %s
save ""
appendonly no
maxmemory 256mb
maxmemory-policy allkeys-lru
`

func redisServer(program, socketDir string, owner account) *server {
	socket, password := filepath.Join(socketDir, "redis.sock"), rand.Text()
	return &server{
		name: "redis",
		url:  (&url.URL{Scheme: "unix", User: url.UserPassword("", password), Path: socket}).String(),
		// The configuration comes on standard input, which keeps the password out of the process list.
		argv:     []string{program, "-"},
		input:    fmt.Sprintf(redisConfig, socket, password),
		account:  owner,
		filesDir: socketDir,
		ping: func(ctx context.Context) error {
			conn, err := new(net.Dialer).DialContext(ctx, "unix", socket)
			if err != nil {
				return err
			}
			return conn.Close()
		},
	}
}
