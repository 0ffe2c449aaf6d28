package gqlhttp

import (
	"crypto/subtle"
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/gqlerror"

	"oncecart/internal/telemetry"
)

const (
	secretHeader  = "Oncecart-Storefront-Secret"
	shopperHeader = "Oncecart-Shopper-Address"
	// subscriberBits of an IPv6 address name a household or a phone, which chooses the rest itself.
	subscriberBits = 64
)

// Client is who sent an operation, as far as HTTP can tell.
type Client struct {
	Token string
	// Address is the network that the request came from: an IPv4 address, or an IPv6 /64.
	Address string
	// TraceID is the W3C trace's, or one made up. It ties an answer to its log lines and its record.
	TraceID string

	sent telemetry.Sent
}

func (s *Settings) clientOf(r *http.Request) (Client, *gqlerror.Error) {
	address, problem := s.addressOf(r)
	client := Client{Token: bearerToken(r.Header.Get("Authorization")), Address: address.String(), TraceID: traceID(r.Header.Get("Traceparent"))}
	client.sent = telemetry.Sent{Traceparent: r.Header.Get("Traceparent"), Tracestate: r.Header.Get("Tracestate"), RequestID: r.Header.Get("X-Request-Id")}
	if address.Is6() {
		client.Address = netip.PrefixFrom(address, subscriberBits).Masked().String()
	}
	return client, problem
}

func (s *Settings) addressOf(r *http.Request) (netip.Addr, *gqlerror.Error) {
	if shopper := r.Header.Get(shopperHeader); shopper != "" {
		if s.StorefrontSecret == "" || subtle.ConstantTimeCompare([]byte(r.Header.Get(secretHeader)), []byte(s.StorefrontSecret)) != 1 {
			return netip.Addr{}, coded(codeBadRequest, "%s needs the shop's ONCECART_STOREFRONT_SECRET in %s.", shopperHeader, secretHeader)
		}
		address, ok := parseAddress(shopper)
		if !ok {
			return address, coded(codeBadRequest, "%s must be one IP address.", shopperHeader)
		}
		return address, nil
	}

	address, _ := parseAddress(r.RemoteAddr)
	// Each proxy appends whom it heard from. Whatever is left of the first stranger is that stranger's own claim.
	for hops := strings.Join(r.Header["X-Forwarded-For"], ","); hops != "" && s.trusts(address); {
		comma := strings.LastIndexByte(hops, ',')
		hop, ok := parseAddress(hops[comma+1:])
		if !ok {
			break
		}
		address, hops = hop, hops[:max(comma, 0)]
	}
	return address, nil
}

func (s *Settings) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(s.TrustedProxies, func(proxies Network) bool { return proxies.prefix.Contains(address) })
}

// parseAddress takes an address with or without a port.
func parseAddress(text string) (netip.Addr, bool) {
	text = strings.TrimSpace(text)
	withPort, err := netip.ParseAddrPort(text)
	address := withPort.Addr()
	if err != nil {
		address, err = netip.ParseAddr(text)
	}
	return address.Unmap().WithZone(""), err == nil
}

// bearerToken passes any other kind of header on whole, to be refused as a bad token and not taken for none.
func bearerToken(header string) string {
	if scheme, token, _ := strings.Cut(header, " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return header
}

var traceparent = regexp.MustCompile(`^[0-9a-f]{2}-([0-9a-f]{32})-`)

func traceID(header string) string {
	if parts := traceparent.FindStringSubmatch(header); parts != nil {
		return parts[1]
	}
	var id [16]byte
	binary.BigEndian.PutUint64(id[:8], rand.Uint64())
	binary.BigEndian.PutUint64(id[8:], rand.Uint64())
	return hex.EncodeToString(id[:])
}
