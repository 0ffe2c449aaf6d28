// Package repo reads and writes the shop. Each write has a file of its own, named after its mutation.
package repo

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"oncecart/internal/auth"
	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/internal/ratelimit"
	"oncecart/internal/redisconn"
	"oncecart/models"
)

// Shop is the one shop that a database holds.
type Shop struct {
	Currency models.Currency
	Runner   *mutation.Runner
	Signer   *auth.Signer
	Limiter  *ratelimit.Limiter
	// Jobs only inserts. The workers have a client of their own.
	Jobs *river.Client[pgx.Tx]

	// id tells this shop from others that share an outside service.
	id       string
	db       *db.DB
	redis    *redisconn.Client
	settings Settings
	orders   *db.Gatherer[int64, *models.Order]
	// closers run, last first, when the shop closes.
	closers []func()

	accounts
	catalogue
	selling
	payments
	events
}

// Open opens the shop in a migrated database, and founds it at first start.
func Open(ctx context.Context, database *db.DB, settings Settings) (*Shop, error) {
	code := settings.Currency
	if code == "" {
		code = "USD"
	}
	if _, err := models.ParseCurrency(code); err != nil {
		return nil, err
	}
	s := &Shop{db: database, settings: settings}
	secret := []byte(rand.Text() + rand.Text())
	err := database.NewRaw(`INSERT INTO shop (currency, token_secret) VALUES (?, ?)
		ON CONFLICT (only_row) DO UPDATE SET only_row = true RETURNING id::text, currency, token_secret`, code, secret).
		Scan(ctx, &s.id, &code, &secret)
	if err != nil {
		return nil, err
	}
	if settings.Currency != "" && settings.Currency != code {
		return nil, fmt.Errorf("this shop's prices are stored in %s, so ONCECART_CURRENCY cannot be %s", code, settings.Currency)
	}
	if s.Currency, err = models.ParseCurrency(code); err != nil {
		return nil, err
	}
	if s.Jobs, err = river.NewClient(riverpgxv5.New(database.Pool), &river.Config{}); err != nil {
		return nil, err
	}
	if s.redis, err = redisconn.Open(settings.RedisURL, s.id); err != nil {
		return nil, err
	}
	s.closers = append(s.closers, func() { _ = s.redis.Close() })
	s.Limiter = ratelimit.New(s.redis, settings.RateLimit != "off")
	s.Signer = auth.NewSigner(secret)
	s.Runner = mutation.NewRunner(database, s.redis, s.Currency, settings.Policies)
	s.orders = db.NewGatherer(s.fetchOrders)
	for _, open := range []func() error{s.openAccounts, s.openReplica, s.openCatalogue, s.openSelling, s.openPayments, s.openEvents} {
		if err := open(); err != nil {
			s.Close()
			return nil, err
		}
	}
	return s, nil
}

// Close waits for the batches under way, and lets go of outside services.
func (s *Shop) Close() {
	s.Runner.Wait()
	for _, closer := range slices.Backward(s.closers) {
		closer()
	}
}
