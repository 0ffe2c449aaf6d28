package repo

import "oncecart/models"

// Settings are the operator's choices. The tags make them the flags of "oncecart serve"; other commands pass none.
type Settings struct {
	AdminToken string `env:"ONCECART_ADMIN_TOKEN" placeholder:"TOKEN" help:"A staff bearer token. Without it, one is made at first start and shown once."`
	Demo       bool   `env:"ONCECART_DEMO" help:"Load sample data into an empty shop, serve the demo shop, offer test payments and print mail."`
	RateLimit  string `env:"ONCECART_RATE_LIMIT" enum:"on,off" default:"on" help:"off lifts every per-caller and per-address quota, for load tests."`

	Accounts AccountSettings  `embed:"" group:"Accounts and mail"`
	Checkout CheckoutSettings `embed:"" group:"Checkout"`
	Payments PaymentSettings  `embed:"" group:"Payments"`
	Events   EventSettings    `embed:"" group:"Events"`
	Replica  ReplicaSettings  `embed:"" group:"Replica"`

	// Currency is the code that the shop must be using. Empty accepts the stored one, or USD for a new shop.
	Currency string                       `kong:"-"`
	RedisURL string                       `kong:"-"`
	Policies map[string]models.LockPolicy `kong:"-"`
}
