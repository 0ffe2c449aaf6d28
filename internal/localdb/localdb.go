// Package localdb runs a private PostgreSQL and Redis as supervised children of this process.
//
// Both listen on Unix sockets only and need a password. They stop when this process ends, however it ends, and
// come back at the same URLs if they crash. A data directory holds:
//
//	postgres/data      the cluster
//	postgres/password  its password
//	servers.json       the URLs, while the servers run
//	*.log              each server's output since the last start
package localdb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

var (
	// ErrInUse means that another process is running servers from the data directory.
	ErrInUse = errors.New("in use by another oncecart")
	// ErrOtherMajor means that no installed PostgreSQL can open the data directory.
	ErrOtherMajor = errors.New("made by another major version of PostgreSQL")
)

// Servers is a running pair of private servers.
type Servers struct {
	DatabaseURL string // of a superuser
	RedisURL    string
	// PostgresBinDir holds the client programs, such as psql, that match the server.
	PostgresBinDir string
	SocketDir      string

	// cleanups run last first. Servers that were joined have none.
	cleanups []func() error
}

// DefaultDir is the data directory to use when none is given.
func DefaultDir() string {
	if os.Geteuid() == 0 {
		// Not root's home, which the unprivileged account that runs PostgreSQL may be unable to enter.
		return "/var/lib/oncecart"
	}
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return filepath.Join(data, "oncecart")
	}
	home, _ := os.UserHomeDir() // With no home, the path is relative to the working directory.
	return filepath.Join(home, ".local", "share", "oncecart")
}

// Start runs servers from dir, creating it if need be, and returns when both accept connections.
// ctx bounds only the start: the servers run until Close.
// On ErrInUse and ErrOtherMajor nothing in dir has changed.
func Start(ctx context.Context, dir string) (*Servers, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("data directory: %w", err)
	}
	servers := &Servers{}
	if err := servers.start(ctx, dir); err != nil {
		return nil, errors.Join(fmt.Errorf("data directory %s: %w", dir, err), servers.Close())
	}
	return servers, nil
}

func (s *Servers) start(ctx context.Context, dir string) error {
	if err := os.MkdirAll(dir, 0o711); err != nil {
		return err
	}
	lock, err := lockDir(dir)
	if errors.Is(err, errLocked) {
		return fmt.Errorf("%w: stop that one, or choose another directory with ONCECART_DATA_DIR", ErrInUse)
	} else if err != nil {
		return err
	}
	s.onClose(func() error { return unlockDir(lock) })

	cluster, err := findCluster(ctx, dir)
	if err != nil {
		return err
	}
	redisProgram, err := findRedis()
	if err != nil {
		return err
	}
	password, err := cluster.prepare(ctx)
	if err != nil {
		return err
	}
	if err := s.makeSocketDir(dir, cluster.account); err != nil {
		return err
	}

	postgres := cluster.server(s.SocketDir, password)
	redis := redisServer(redisProgram, s.SocketDir, cluster.account)
	for _, server := range []*server{postgres, redis} {
		if err := server.start(ctx, dir); err != nil {
			return err
		}
		s.onClose(server.stop)
	}
	s.DatabaseURL, s.RedisURL, s.PostgresBinDir = postgres.url, redis.url, cluster.binDir
	return s.publish(dir)
}

// makeSocketDir uses /tmp because a socket's path is limited to about 100 bytes, which dir or TMPDIR may exceed.
func (s *Servers) makeSocketDir(dir string, owner account) (err error) {
	if killed, err := readPublished(dir); err == nil {
		_ = os.Remove(killed.SocketDir) // Only tidiness: a killed run leaves its empty directory behind.
	}
	if s.SocketDir, err = os.MkdirTemp("/tmp", "oncecart-"); err != nil {
		return err
	}
	s.onClose(func() error { return os.RemoveAll(s.SocketDir) })
	return owner.own(s.SocketDir)
}

func (s *Servers) onClose(cleanup func() error) {
	s.cleanups = append(s.cleanups, cleanup)
}

// Close stops the servers and waits for them, unless they belong to another process. A second call does nothing.
func (s *Servers) Close() error {
	var failures error
	for _, cleanup := range slices.Backward(s.cleanups) {
		failures = errors.Join(failures, cleanup())
	}
	s.cleanups = nil
	return failures
}
