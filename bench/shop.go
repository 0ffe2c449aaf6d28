package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"oncecart/internal/localdb"
)

// A shop is the system being measured, and what we know it holds.
type shop struct {
	binary     string
	addr       string
	staffToken string
	databases  *localdb.Servers
	db         *pgx.Conn
	// settings are added to the environment of the next servers.
	settings []string

	variantIDs     []string // the one variant of product-0, product-1, ...
	customerTokens []string
	// Every workload that places an order must count it here.
	acknowledgedOrders atomic.Int64
}

func openShop(ctx context.Context, binary string, databases *localdb.Servers) (*shop, error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	defer free.Close()
	db, err := pgx.Connect(ctx, databases.DatabaseURL)
	if err != nil {
		return nil, err
	}
	return &shop{binary: binary, addr: free.Addr().String(), staffToken: rand.Text() + rand.Text(), databases: databases, db: db}, nil
}

// inNewDatabase is another shop on the same servers. options are those of CREATE DATABASE.
func (s *shop) inNewDatabase(ctx context.Context, name, options string) (*shop, error) {
	databases := *s.databases
	address, err := url.Parse(databases.DatabaseURL)
	if err != nil {
		return nil, err
	}
	address.Path = "/" + name
	databases.DatabaseURL = address.String()
	if _, err := s.db.Exec(ctx, "CREATE DATABASE "+name+" "+options); err != nil {
		return nil, err
	}
	return openShop(ctx, s.binary, &databases)
}

// command runs the binary with its default settings but for rate limits, whatever the caller's shell has set.
func (s *shop) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.binary, args...)
	cmd.Env = append(
		slices.DeleteFunc(os.Environ(), func(setting string) bool {
			return strings.HasPrefix(setting, "ONCECART_") || strings.HasPrefix(setting, "OTEL_")
		}),
		"DATABASE_URL="+s.databases.DatabaseURL,
		"REDIS_URL="+s.databases.RedisURL,
		"ONCECART_ADDR="+s.addr,
		"ONCECART_ADMIN_TOKEN="+s.staffToken,
		"ONCECART_RATE_LIMIT=off",
		"NATS_URL=",
	)
	cmd.Env = append(cmd.Env, s.settings...)
	return cmd
}

// awaitDrained is how long it takes until a query no longer says that something is waiting.
func (s *shop) awaitDrained(ctx context.Context, what, isWaiting string) (time.Duration, error) {
	for began := time.Now(); time.Since(began) < drainTimeout; time.Sleep(readyInterval) {
		var waiting bool
		if err := s.db.QueryRow(ctx, isWaiting).Scan(&waiting); err != nil || !waiting {
			return time.Since(began), err
		}
	}
	return 0, fmt.Errorf("%s did not drain within %s", what, drainTimeout)
}

// verify checks that the speed cost no correctness.
func (s *shop) verify(ctx context.Context) error {
	audit := s.command(ctx, "audit")
	audit.Stdout, audit.Stderr = os.Stdout, os.Stderr
	if err := audit.Run(); err != nil {
		return fmt.Errorf("audit: %w", err)
	}
	var stored int64
	if err := s.db.QueryRow(ctx, "SELECT count(*) FROM orders").Scan(&stored); err != nil {
		return err
	}
	if acknowledged := s.acknowledgedOrders.Load(); acknowledged != stored {
		return fmt.Errorf("%d orders were acknowledged but %d are stored", acknowledged, stored)
	}
	fmt.Printf("The audit passed. %d orders were acknowledged, and as many are stored.\n", stored)
	return nil
}
