package webhook

import (
	"net/netip"
	"slices"
)

var (
	// notPublic is what IANA's special-purpose registries mark as not globally reachable, and ranges that embed
	// an IPv4 address. Of IPv6 only globalUnicast is considered at all.
	notPublic = networks(
		"0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.0.0.0/24",
		"192.0.2.0/24", "192.88.99.0/24", "192.168.0.0/16", "198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24", "224.0.0.0/3",
		"168.63.129.16/32", // Azure's host agent
		"2001::/23", "2001:db8::/32", "2002::/16", "3fff::/20",
	)
	globalUnicast = netip.MustParsePrefix("2000::/3")
	// nat64 is how a server with only IPv6 reaches IPv4: the last four bytes are the real target.
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
)

// permitted reports whether an address is on the public internet, or in a network that the operator allows.
func permitted(address netip.Addr, allowed []netip.Prefix) bool {
	address = address.Unmap().WithZone("")
	if nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	holds := func(network netip.Prefix) bool { return network.Contains(address) }
	return slices.ContainsFunc(allowed, holds) || (address.Is4() || holds(globalUnicast)) && !slices.ContainsFunc(notPublic, holds)
}

func networks(texts ...string) (parsed []netip.Prefix) {
	for _, text := range texts {
		parsed = append(parsed, netip.MustParsePrefix(text))
	}
	return parsed
}
