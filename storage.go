package main

import (
	"context"
	"log/slog"
	"time"

	"oncecart/graph"
	"oncecart/internal/db"
	"oncecart/internal/localdb"
	"oncecart/migrations"
	"oncecart/repo"
)

// storage is where the shop is kept. Every command takes these settings.
type storage struct {
	DatabaseURL string `env:"DATABASE_URL" placeholder:"URL" help:"PostgreSQL to use. Without it, private PostgreSQL and Redis servers run under the data directory."`
	RedisURL    string `env:"REDIS_URL" placeholder:"URL" help:"Redis to use. The shop works without one. Its dial_timeout, read_timeout and pool_timeout default to 500ms."`
	DataDir     string `env:"ONCECART_DATA_DIR" default:"${dataDir}" type:"path" help:"Where the private servers keep their data."`
	Currency    string `env:"ONCECART_CURRENCY" placeholder:"USD" help:"The shop's currency, USD unless set. It is fixed at first start."`

	// slowSQL is set by the server alone. For the other commands, long statements are the job.
	slowSQL time.Duration
}

// privateServers is localdb.Start, or localdb.Join for a command that may run beside the server.
type privateServers func(context.Context, string) (*localdb.Servers, error)

// withShop opens the shop, migrated, for as long as use runs.
func (s *storage) withShop(ctx context.Context, private privateServers, settings repo.Settings, use func(*repo.Shop) error) error {
	return s.withDatabase(ctx, private, func(database *db.DB) error { return s.withShopIn(ctx, database, settings, use) })
}

// withDatabase opens the database as it is.
func (s *storage) withDatabase(ctx context.Context, private privateServers, use func(*db.DB) error) error {
	if s.DatabaseURL == "" {
		servers, err := private(ctx, s.DataDir)
		if err != nil {
			return err
		}
		defer func() {
			if err := servers.Close(); err != nil {
				slog.Error("stopping the private servers", "error", err)
			}
		}()
		s.DatabaseURL = servers.DatabaseURL
		if s.RedisURL == "" {
			s.RedisURL = servers.RedisURL
		}
	}

	database, err := db.Open(ctx, s.DatabaseURL, s.slowSQL)
	if err != nil {
		return err
	}
	defer database.Close()
	return use(database)
}

func (s *storage) withShopIn(ctx context.Context, database *db.DB, settings repo.Settings, use func(*repo.Shop) error) (err error) {
	if err := database.Migrate(ctx, migrations.Files); err != nil {
		return err
	}

	settings.Currency, settings.RedisURL = s.Currency, s.RedisURL
	if settings.Policies, err = graph.Policies(); err != nil {
		return err
	}
	shop, err := repo.Open(ctx, database, settings)
	if err != nil {
		return err
	}
	defer shop.Close()
	return use(shop)
}
