// Package localdbtest gives tests and benchmarks a throwaway PostgreSQL and Redis.
package localdbtest

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"runtime"

	"oncecart/internal/localdb"
)

// Start runs servers from a new temporary directory. stop ends them and removes it.
func Start() (servers *localdb.Servers, stop func(), err error) {
	dir, err := MakeDir()
	if err != nil {
		return nil, nil, err
	}
	if servers, err = localdb.Start(context.Background(), dir); err != nil {
		return nil, nil, errors.Join(err, os.RemoveAll(dir))
	}
	return servers, func() {
		if err := errors.Join(servers.Close(), os.RemoveAll(dir)); err != nil {
			slog.Error("stopping the throwaway servers", "error", err)
		}
	}, nil
}

// MakeDir makes a temporary directory that works as a data directory for any user. The caller removes it.
func MakeDir() (string, error) {
	parent := os.TempDir()
	if os.Geteuid() == 0 && runtime.GOOS != "linux" {
		parent = "/tmp" // The account that runs PostgreSQL cannot enter root's own temporary directory.
	}
	dir, err := os.MkdirTemp(parent, "oncecart-test-")
	if err != nil {
		return "", err
	}
	return dir, os.Chmod(dir, 0o711)
}
