package gqlhttp

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"
	"time"
)

const minSecretLength = 16

// Settings are the operator's choices. The tags make them flags of "oncecart serve".
type Settings struct {
	CORSOrigins      []Origin      `name:"cors-origins" env:"ONCECART_CORS_ORIGINS" placeholder:"ORIGIN" help:"Web origins whose pages may call the API, such as https://shop.example or https://*.shop.example."`
	TrustedProxies   []Network     `env:"ONCECART_TRUSTED_PROXIES" placeholder:"NETWORK" help:"Addresses or networks whose X-Forwarded-For is believed, such as 10.0.0.0/8."`
	StorefrontSecret string        `env:"ONCECART_STOREFRONT_SECRET" placeholder:"SECRET" help:"Lets a storefront's server pass on its shoppers' addresses from anywhere."`
	MaxWrites        int           `env:"ONCECART_MAX_WRITES" default:"2500" help:"Requests with mutations that may be in flight before more are shed."`
	MaxReads         int           `env:"ONCECART_MAX_READS" default:"2500" help:"Queries that may be in flight before more are shed."`
	MaxSubscriptions int           `env:"ONCECART_MAX_SUBSCRIPTIONS" default:"10000" help:"Subscriptions, and apart from those websockets, that may be open."`
	SubscriptionPoll time.Duration `env:"ONCECART_SUBSCRIPTION_POLL" default:"3s" help:"How often a subscription looks for a change that it was not told of."`
}

// Check names the first setting that cannot work.
func (s Settings) Check() error {
	switch {
	case s.StorefrontSecret != "" && len(s.StorefrontSecret) < minSecretLength:
		return fmt.Errorf("ONCECART_STOREFRONT_SECRET must have at least %d characters", minSecretLength)
	case s.MaxWrites < 1:
		return errors.New("ONCECART_MAX_WRITES must be at least 1")
	case s.MaxReads < 1:
		return errors.New("ONCECART_MAX_READS must be at least 1")
	case s.MaxSubscriptions < 0:
		return errors.New("ONCECART_MAX_SUBSCRIPTIONS must not be negative")
	case s.SubscriptionPoll <= 0:
		return errors.New("ONCECART_SUBSCRIPTION_POLL must be longer than 0s")
	default:
		return nil
	}
}

// Origin is a scheme, host and port as a browser sends them, with at most one "*" in it.
type Origin string

// UnmarshalText refuses what could never match.
func (o *Origin) UnmarshalText(text []byte) error {
	origin := strings.TrimSuffix(strings.TrimSpace(string(text)), "/")
	parts, err := url.Parse(origin)
	if origin != "*" && (err != nil || parts.Host == "" || strings.Count(origin, "*") > 1 || !strings.EqualFold(origin, parts.Scheme+"://"+parts.Host)) {
		return fmt.Errorf("%q is not an origin such as https://shop.example", text)
	}
	*o = Origin(origin)
	return nil
}

// Network is a range of addresses.
type Network struct{ prefix netip.Prefix }

// UnmarshalText takes CIDR notation, or a single address.
func (n *Network) UnmarshalText(text []byte) (err error) {
	network := strings.TrimSpace(string(text))
	if address, ok := parseAddress(network); ok {
		n.prefix = netip.PrefixFrom(address, address.BitLen())
	} else if n.prefix, err = netip.ParsePrefix(network); err != nil {
		return fmt.Errorf("%q is not an address or a network such as 10.0.0.0/8", text)
	}
	return nil
}
