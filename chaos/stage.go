package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"

	"oncecart/internal/broker/natstest"
	"oncecart/internal/localdb"
	"oncecart/internal/stripe/stripetest"
)

const (
	serverCount = 3
	// paymentWindow is short, so that orders expire during the run and some payments come too late.
	paymentWindow = 3 * time.Second
	// patience bounds each wait for something that takes a few seconds at most, on however slow a machine.
	patience  = 3 * time.Minute
	pollEvery = 20 * time.Millisecond
)

// stage is one run: the shop with all that surrounds it, and what its clients have seen.
type stage struct {
	options
	dir   string
	found *findings
	// abort ends the run, for trouble that turns up where no error can be returned.
	abort    context.CancelCauseFunc
	cleanups []func()

	binary     string
	staffToken string
	databases  *localdb.Servers
	// db and redis are the suite's own connections.
	db       *pgxpool.Pool
	redis    *redis.Client
	nats     *natstest.Server
	stripe   *stripetest.Server
	receiver *receiver
	servers  [serverCount]*server
	http     *http.Client

	catalogue
	shoppers []*shopper
	history  history
}

func (s *stage) open(ctx context.Context) (err error) {
	if s.binary, err = build(ctx, s.dir, s.without); err != nil {
		return err
	}
	if s.databases, err = localdb.Start(ctx, s.dir); err != nil {
		return err
	}
	s.Cleanup(func() {
		if err := s.databases.Close(); err != nil {
			log.Print(err)
		}
	})
	if s.db, err = pgxpool.New(ctx, s.databases.DatabaseURL); err != nil {
		return err
	}
	s.Cleanup(s.db.Close)
	redisOptions, err := redis.ParseURL(s.databases.RedisURL)
	if err != nil {
		return err
	}
	s.redis = redis.NewClient(redisOptions)
	s.Cleanup(func() { _ = s.redis.Close() })
	if s.nats, err = natstest.Start(ctx, ".", filepath.Join(s.dir, "nats")); err != nil {
		return err
	}
	s.Cleanup(s.nats.Stop)
	s.stripe, s.receiver = stripetest.New(s), newReceiver()
	s.Cleanup(s.receiver.Close)
	s.staffToken = rand.Text() + rand.Text()
	s.http = &http.Client{Timeout: requestTimeout, Transport: &http.Transport{MaxIdleConnsPerHost: 4 * s.clients, DisableCompression: true}}
	s.Cleanup(s.http.CloseIdleConnections)

	for i := range s.servers {
		if s.servers[i], err = s.newServer(i + 1); err != nil {
			return err
		}
		if err := s.servers[i].start(ctx); err != nil {
			return err
		}
	}
	return nil
}

// command is the binary with none of the settings of whoever runs the suite.
func (s *stage) command(ctx context.Context, name string, settings ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.binary, name)
	cmd.Env = append([]string{
		"PATH=" + os.Getenv("PATH"),
		"DATABASE_URL=" + s.databases.DatabaseURL,
		"REDIS_URL=" + s.databases.RedisURL,
		"NATS_URL=" + s.nats.URL,
		"ONCECART_ADDR=127.0.0.1:0",
		"ONCECART_ADMIN_TOKEN=" + s.staffToken,
		"ONCECART_RATE_LIMIT=off",
		"ONCECART_MAX_UNPAID_ORDERS=0",
		"ONCECART_MAX_UNPAID_UNITS=0",
		"ONCECART_PAYMENT_WINDOW=" + paymentWindow.String(),
		"ONCECART_MANUAL_PAYMENT_INSTRUCTIONS=Pay by bank transfer.",
		"ONCECART_STRIPE_URL=" + s.stripe.URL,
		"ONCECART_STRIPE_SECRET_KEY=" + stripetest.APIKey,
		"ONCECART_STRIPE_WEBHOOK_SECRET=" + stripetest.WebhookSecret,
		"ONCECART_WEBHOOK_NETWORKS=127.0.0.1/32",
		"ONCECART_WEBHOOK_RETRIES=500ms,1s,1s,2s,2s,4s,4s,8s,8s,16s,16s,32s,32s",
	}, settings...)
	return cmd
}

// Cleanup adds a step to close. With Helper and Fatalf it lets the stage stand in for the test that the fake of Stripe expects.
func (s *stage) Cleanup(step func()) { s.cleanups = append(s.cleanups, step) }

// Helper does nothing.
func (s *stage) Helper() {}

// Fatalf reports a bug in the suite.
func (s *stage) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

func (s *stage) close() {
	for _, step := range slices.Backward(s.cleanups) {
		step()
	}
}

// pause reports whether the context outlasted it.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-time.After(length):
		return true
	case <-ctx.Done():
		return false
	}
}

// await tries until there is no error, or returns the last one.
func await(ctx context.Context, try func() error) error {
	for deadline := time.Now().Add(patience); ; {
		if err := try(); err == nil || time.Now().After(deadline) || !pause(ctx, pollEvery) {
			return err
		}
	}
}
