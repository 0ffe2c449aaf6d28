// Package stripe is the [payment.Provider] for Stripe, and reads its webhooks. docs/payments.md has the events
// to subscribe to, and the rules for amounts.
package stripe

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/sony/gobreaker/v2"
	stripego "github.com/stripe/stripe-go/v85"

	"oncecart/internal/payment"
)

const (
	// Stripe usually answers within a second or two, and a buyer is waiting.
	defaultTimeout = 10 * time.Second
	// Long enough to spare a struggling API, short enough for a buyer to try again.
	defaultBreakerCooldown = 15 * time.Second
)

// The metadata that ties Stripe's objects to ours.
const (
	shopKey    = "oncecart_shop"
	orderKey   = "oncecart_order"
	paymentKey = "oncecart_payment"
	refundKey  = "oncecart_refund"
)

// Config sets up a Client. The first three fields are required.
type Config struct {
	APIKey        string
	WebhookSecret string
	// ShopID tells this shop from others on the same Stripe account. It must be
	// the same on all of the shop's servers, and never change.
	ShopID string

	BaseURL         string        // default: Stripe's API
	Timeout         time.Duration // of one call; default 10 s
	BreakerCooldown time.Duration // how long an open breaker fails calls at once; default 15 s
}

// Client talks to one Stripe account for one shop. It is safe for concurrent use.
type Client struct {
	api           *stripego.Client
	breaker       *gobreaker.CircuitBreaker[struct{}]
	timeout       time.Duration
	shopID        string
	webhookSecret string
}

var _ payment.Provider = (*Client)(nil)

// New checks cfg and returns a Client. It makes no call to Stripe.
func New(cfg Config) (*Client, error) {
	// Secrets read from files tend to end in a newline.
	cfg.APIKey, cfg.WebhookSecret = strings.TrimSpace(cfg.APIKey), strings.TrimSpace(cfg.WebhookSecret)
	cfg.BaseURL = cmp.Or(cfg.BaseURL, stripego.APIURL)
	if err := cfg.validate(); err != nil {
		return nil, fmt.Errorf("stripe: %w", err)
	}
	backends := stripego.NewBackendsWithConfig(&stripego.BackendConfig{
		URL:             &cfg.BaseURL,
		HTTPClient:      &http.Client{},
		EnableTelemetry: new(false),
		LeveledLogger:   &stripego.LeveledLogger{Level: stripego.LevelNull},
		// The library sleeps between tries whatever the context says. Callers retry.
		MaxNetworkRetries: new(int64(0)),
	})
	return &Client{
		api:           stripego.NewClient(cfg.APIKey, stripego.WithBackends(backends)),
		breaker:       newBreaker(cmp.Or(cfg.BreakerCooldown, defaultBreakerCooldown)),
		timeout:       cmp.Or(cfg.Timeout, defaultTimeout),
		shopID:        cfg.ShopID,
		webhookSecret: cfg.WebhookSecret,
	}, nil
}

func (cfg Config) validate() error {
	base, err := url.Parse(cfg.BaseURL)
	switch {
	case cfg.APIKey == "":
		return errors.New("an API key is required")
	case strings.HasPrefix(cfg.APIKey, "pk_"):
		return errors.New("the API key must be a secret or restricted key, not the publishable one")
	case cfg.WebhookSecret == "":
		return errors.New("a webhook secret is required: without one, anyone could report an order as paid")
	case cfg.ShopID == "":
		return errors.New("a shop id is required")
	case err != nil || base.Host == "" || base.Scheme != "https" && base.Scheme != "http":
		return errors.New("the base URL must be an http or https address")
	case cfg.Timeout < 0 || cfg.BreakerCooldown < 0:
		return errors.New("the timeout and the breaker's cooldown must not be negative")
	}
	return nil
}

// idempotencyKey includes the shop because Stripe's keys are account-wide.
func (c *Client) idempotencyKey(kind, id string) string {
	return "oncecart:" + c.shopID + ":" + kind + ":" + id
}

// ownID reads one of our ids from metadata, unless another shop wrote it.
func (c *Client) ownID(metadata map[string]string, key string) string {
	if metadata[shopKey] != c.shopID {
		return ""
	}
	return metadata[key]
}
