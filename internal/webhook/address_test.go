package webhook

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyPublicOrAllowedAddressesArePermitted(t *testing.T) {
	for _, scenario := range []struct{ allowed, permitted, refused string }{
		{
			permitted: "1.2.3.4 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 223.255.255.255 2600::1 ::ffff:1.2.3.4 64:ff9b::1.2.3.4",
			refused: `0.0.0.0 10.1.2.3 100.100.100.200 127.0.0.1 127.255.0.1 168.63.129.16 169.254.169.254 172.16.0.1 172.31.255.255
				192.0.0.192 192.168.1.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255
				:: ::1 ::127.0.0.1 ::ffff:127.0.0.1 ::ffff:169.254.169.254 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:7f00:1:: 2001::1
				fd00:ec2::254 fe80::1 fe80::1%eth0 fec0::1 ff02::1 2001:db8::1%eth0`,
		},
		{
			allowed:   "10.1.0.0/16 ::1/128",
			permitted: "10.1.2.3 ::ffff:10.1.2.3 ::1 1.2.3.4",
			refused:   "10.2.0.1 127.0.0.1 169.254.169.254",
		},
	} {
		allowed := networks(strings.Fields(scenario.allowed)...)
		for want, addresses := range map[bool]string{true: scenario.permitted, false: scenario.refused} {
			for address := range strings.FieldsSeq(addresses) {
				assert.Equal(t, want, permitted(netip.MustParseAddr(address), allowed), "%s, allowing %v", address, allowed)
			}
		}
	}
}
