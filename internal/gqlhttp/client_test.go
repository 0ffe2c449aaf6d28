package gqlhttp

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnAddressIsBelievedOnlyFromThoseConfigured(t *testing.T) {
	const secret = "the storefront's secret"
	configured := Settings{StorefrontSecret: secret, TrustedProxies: make([]Network, 2)}
	require.NoError(t, configured.TrustedProxies[0].UnmarshalText([]byte("10.0.0.0/8")))
	require.NoError(t, configured.TrustedProxies[1].UnmarshalText([]byte("::1")))
	forwarded := func(lines ...string) http.Header { return http.Header{"X-Forwarded-For": lines} }
	shopper := func(address, secret string) http.Header {
		return http.Header{shopperHeader: {address}, secretHeader: {secret}}
	}

	for name, want := range map[string]struct {
		settings Settings
		peer     string
		header   http.Header
		address  string // empty for a refusal
	}{
		"no proxies by default":     {Settings{}, "10.0.0.1:1", forwarded("192.0.2.1"), "10.0.0.1"},
		"a stranger's claim":        {configured, "192.0.2.9:1", forwarded("192.0.2.1"), "192.0.2.9"},
		"a proxy's own request":     {configured, "10.0.0.1:1", nil, "10.0.0.1"},
		"a claim behind proxies":    {configured, "[::1]:1", forwarded("198.51.100.1, 192.0.2.1,10.0.0.2"), "192.0.2.1"},
		"a line for each proxy":     {configured, "10.0.0.1:1", forwarded("198.51.100.1", "192.0.2.1:443"), "192.0.2.1"},
		"nonsense ends the chain":   {configured, "10.0.0.1:1", forwarded("192.0.2.1, unknown"), "10.0.0.1"},
		"IPv6 counts by its /64":    {Settings{}, "[2001:db8:1:2:3:4:5:6%eth0]:1", nil, "2001:db8:1:2::/64"},
		"IPv4 in IPv6 stays itself": {configured, "[::ffff:10.0.0.1]:1", forwarded("::ffff:192.0.2.1"), "192.0.2.1"},
		"a storefront's shopper":    {configured, "192.0.2.9:1", shopper("2001:db8::1", secret), "2001:db8::/64"},
		"a wrong secret":            {configured, "10.0.0.1:1", shopper("192.0.2.1", "wrong"), ""},
		"no secret by default":      {Settings{}, "192.0.2.9:1", shopper("192.0.2.1", ""), ""},
		"a shopper with no address": {configured, "192.0.2.9:1", shopper("undefined", secret), ""},
	} {
		client, problem := want.settings.clientOf(&http.Request{RemoteAddr: want.peer, Header: want.header})
		if want.address == "" {
			assert.NotNil(t, problem, name)
		} else if assert.Nil(t, problem, name) {
			assert.Equal(t, want.address, client.Address, name)
		}
	}
}
