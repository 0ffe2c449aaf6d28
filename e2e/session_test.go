package e2e

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// credentialMutations take, hand out or end a credential, so they keep no record and take no key.
var credentialMutations = []string{
	"createGuestSession", "registerCustomer", "login", "renewSession", "logout",
	"changePassword", "requestPasswordReset", "resetPassword", "verifyEmail", "deleteAccount",
}

func TestRetriedRegistrationChecksThePasswordAndSignsIn(t *testing.T) {
	s := newShop(t)
	input := obj{"email": "Buyer@Example.com", "password": password}

	answers := race(4, func(int) answer { return s.anonymous.mutate("registerCustomer", input, "token customer { id }") })

	require.Equal(t, map[string]int{"OK": 4}, tally(answers))
	require.Equal(t, 1, s.count("customers"))
	require.Equal(t, "Buyer@Example.com", s.anonymous.login(" buyer@example.COM ").query("{ viewer { email } }").ok().text("email"))
	for _, name := range []string{"registerCustomer", "login"} {
		refused := s.anonymous.mutate(name, with(input, obj{"password": "another password"}), "token").is("INVALID_CREDENTIALS")
		require.Empty(t, refused.text("token"))
	}
	s.anonymous.mutate("login", with(input, obj{"email": "nobody@example.com"}), "token").is("INVALID_CREDENTIALS")
	require.Zero(t, s.count("idempotency_records"))
}

func TestGuestRetriesAfterLoggingIn(t *testing.T) {
	s := newShop(t)
	s.anonymous.register("buyer@example.com")
	guest, variant := s.guest(), s.variant("5", 10)
	input := orderOf(line(variant, 1))
	order := guest.place(input).ok().text("order.id")

	customer := guest.login("buyer@example.com")

	retry := customer.place(input).ok()
	require.True(t, retry.replayed())
	require.Equal(t, order, retry.text("order.id"))
	require.Equal(t, []string{order}, customer.query("{ orders { nodes { id } } }").texts("nodes.#.id"))
	guest.place(input).is("UNAUTHENTICATED")
	guest.query("{ orders { nodes { id } } }").is("UNAUTHENTICATED")
	guest.login("buyer@example.com") // as after a login whose answer was lost

	s.exec("DELETE FROM idempotency_records")
	require.True(t, customer.place(input).ok().replayed())
	require.Equal(t, 9, s.stock(variant))
}

func TestLoginRacingWithTheGuestsOrdersLosesNone(t *testing.T) {
	s := newShop(t)
	second, variant := s.start(), s.variant("5", 1000)
	s.anonymous.register("buyer@example.com")
	guest, inputs := s.guest(), make([]obj, 200)
	for i := range inputs {
		inputs[i] = orderOf(line(variant, 1))
	}

	loggedIn := make(chan answer, 1)
	go func() {
		loggedIn <- guest.via(second).mutate("login", obj{"email": "buyer@example.com", "password": password}, "token")
	}()
	for i := 0; i < len(inputs) && len(loggedIn) == 0; i += 4 {
		race(4, func(j int) answer { return guest.place(inputs[i+j]) })
	}
	customer := guest.as((<-loggedIn).ok().text("token"))

	require.Equal(t, map[string]int{"OK": 200}, tally(race(200, func(i int) answer { return customer.place(inputs[i]) })))
	require.Len(t, customer.query("{ orders(first: 250) { nodes { id } } }").texts("nodes"), 200)
	require.Equal(t, 800, s.stock(variant))
}

func TestTokensOfAnotherShopOrAlgorithmAreRefused(t *testing.T) {
	s := newShop(t)
	token := s.guest().token
	unsigned := "eyJhbGciOiJub25lIn0.eyJyb2xlIjoiU1RBRkYiLCJleHAiOjk5OTk5OTk5OTl9."

	for _, bad := range []string{token + "x", unsigned, "oncecart_staff_GUESS"} {
		s.anonymous.as(bad).query("{ viewer { id } }").is("UNAUTHENTICATED")
	}
	require.Equal(t, "null", s.anonymous.query("{ viewer { id } }").ok().Raw)
}

func TestRenewalProlongsASessionAndLogoutEndsOnlyThatOne(t *testing.T) {
	s := newShop(t)
	const renew, logout = "mutation { renewSession { token } }", "mutation { logout { userErrors { code } } }"
	here, elsewhere := s.anonymous.register("buyer@example.com"), s.anonymous.login("buyer@example.com")
	s.exec("UPDATE sessions SET expires_at = now() + '1 day'")

	renewed := here.as(here.query(renew).ok().text("token"))
	require.Equal(t, here.viewerID(), renewed.viewerID())
	require.Equal(t, 1, s.count("sessions WHERE expires_at > now() + '29 days'"))

	for range 2 {
		here.query(logout).ok()
	}
	renewed.viewer("").is("UNAUTHENTICATED")
	renewed.query(renew).is("UNAUTHENTICATED")
	elsewhere.viewer("").ok()
	s.staff.query(logout).is("FORBIDDEN")
}

func TestGuestWhoLoggedOutHandsNothingOver(t *testing.T) {
	s := newShop(t)
	guest := s.guest()
	guest.buy(s.variant("5", 1), 1)
	guest.query("mutation { logout { userErrors { code } } }").ok()

	require.Empty(t, guest.register("buyer@example.com").query("{ orders { nodes { id } } }").ok().texts("nodes"))
}

func TestSessionChecksShareStatementsAndKeepTheirOwnAnswers(t *testing.T) {
	s := newStoppedShop(t)
	tapped, tap := s.startTapped()
	s.use(tapped)
	guests := s.guests(100)
	s.exec("DELETE FROM sessions WHERE id % 2 = 0")
	var checks atomic.Int64
	tap.on(func(sql, _ string) verdict {
		if strings.Contains(sql, "FROM sessions WHERE id = ANY") {
			checks.Add(1)
			time.Sleep(100 * time.Millisecond) // a slow database, behind which checks gather
		}
		return pass
	})

	answers := race(len(guests), func(i int) answer { return guests[i].viewer("") })

	require.Equal(t, map[string]int{"OK": 50, "UNAUTHENTICATED": 50}, tally(answers))
	require.Positive(t, checks.Load())
	require.Less(t, checks.Load(), int64(50))
}
