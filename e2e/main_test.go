// Package e2e tests the built binary through its API and commands, on real PostgreSQL and Redis.
package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"oncecart/internal/localdb"
	"oncecart/internal/localdb/localdbtest"
)

// What all tests share. Each has a database and server processes of its own.
var (
	binary   string
	servers  *localdb.Servers
	postgres *pgxpool.Pool
)

func TestMain(m *testing.M) {
	code, err := runTests(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func runTests(m *testing.M) (int, error) {
	dir, err := localdbtest.MakeDir()
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)

	binary = filepath.Join(dir, "oncecart")
	info, _ := debug.ReadBuildInfo()
	race := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	if output, err := exec.Command("go", "build", fmt.Sprintf("-race=%t", race), "-o", binary, "..").CombinedOutput(); err != nil {
		return 0, fmt.Errorf("building the server: %w\n%s", err, output)
	}

	var stop func()
	if servers, stop, err = localdbtest.Start(); err != nil {
		return 0, err
	}
	defer stop()
	if postgres, err = pgxpool.New(context.Background(), servers.DatabaseURL); err != nil {
		return 0, err
	}
	defer postgres.Close()

	// Tests copy this database, which is quicker than migrating. Its shop is founded anew in each copy.
	if _, err := postgres.Exec(context.Background(), "CREATE DATABASE migrated"); err != nil {
		return 0, err
	}
	if output, err := command([]string{"DATABASE_URL=" + databaseURL("migrated")}, "audit").CombinedOutput(); err != nil {
		return 0, fmt.Errorf("migrating: %w\n%s", err, output)
	}
	return m.Run(), nil
}
