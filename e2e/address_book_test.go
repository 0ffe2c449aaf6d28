package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func init() {
	specimens["addAddress"] = func(s *shop) specimen {
		return specimen{s.customer(), obj{"address": address}, obj{"isDefaultBilling": false}}
	}
	specimens["updateAddress"] = func(s *shop) specimen {
		customer := s.customer()
		return specimen{customer, obj{"addressId": customer.saveAddress(nil), "isDefaultBilling": false}, obj{"isDefaultBilling": true}}
	}
	specimens["removeAddress"] = func(s *shop) specimen {
		customer := s.customer()
		return specimen{customer, obj{"addressId": customer.saveAddress(nil)}, obj{"addressId": "address_0"}}
	}
}

func (c client) saveAddress(more obj) string {
	c.t.Helper()
	return c.mutate("addAddress", with(obj{"address": address}, more), "savedAddress { id }").ok().text("savedAddress.id")
}

// defaultAddresses are the ids of the shipping and the billing address.
func (c client) defaultAddresses() []string {
	c.t.Helper()
	viewer := c.viewer("defaultShippingAddress { id } defaultBillingAddress { id }").ok()
	return []string{viewer.text("defaultShippingAddress.id"), viewer.text("defaultBillingAddress.id")}
}

func TestAddressBookMovesItsDefaults(t *testing.T) {
	s := newShop(t)
	customer := s.customer()

	home, office := customer.saveAddress(nil), customer.saveAddress(nil)
	require.Equal(t, []string{home, home}, customer.defaultAddresses())
	depot := customer.saveAddress(obj{"isDefaultShipping": true})
	require.Equal(t, []string{depot, home}, customer.defaultAddresses())
	customer.mutate("updateAddress", obj{"addressId": office, "isDefaultBilling": true}, "").ok()
	moved := customer.mutate("updateAddress", obj{"addressId": office, "address": with(address, obj{"countryCode": "gb"})},
		"savedAddress { address { countryCode } }").ok()
	require.Equal(t, "GB", moved.text("savedAddress.address.countryCode"))
	require.Equal(t, []string{depot, office}, customer.defaultAddresses())

	left := customer.mutate("removeAddress", obj{"addressId": depot}, "customer { addresses { id } }").ok()
	require.Equal(t, []string{home, office}, left.texts("customer.addresses.#.id"))
	require.Equal(t, []string{"", office}, customer.defaultAddresses())
	customer.mutate("addAddress", obj{"address": with(address, obj{"countryCode": "UK"})}, "").is("INVALID_INPUT").at("address", "countryCode")
}

func TestAnotherCustomersAddressIsNotFound(t *testing.T) {
	s := newShop(t)
	owner, other := s.customer(), s.customer()
	entry := owner.saveAddress(nil)

	for _, name := range []string{"updateAddress", "removeAddress"} {
		other.mutate(name, obj{"addressId": entry}, "").is("NOT_FOUND").at("addressId")
	}
	require.Equal(t, "null", other.node(entry, "").ok().Raw)
	require.Equal(t, entry, owner.node(entry, "").ok().text("id"))
}

func TestRacingAdditionsKeepOneDefaultAndTheLimit(t *testing.T) {
	s := newShop(t)
	customer := s.customer()
	customer.saveAddress(nil)
	s.exec(`INSERT INTO saved_addresses (customer_id, address, is_default_shipping, is_default_billing)
		SELECT customer_id, address, false, false FROM saved_addresses, generate_series(1, 89)`)

	answers := race(20, func(int) answer {
		return customer.insist("addAddress", obj{"address": address, "isDefaultShipping": true}, "")
	})

	require.Equal(t, map[string]int{"OK": 10, "INVALID_STATE": 10}, tally(answers))
	require.Equal(t, 1, s.count("saved_addresses WHERE is_default_shipping"))
}
