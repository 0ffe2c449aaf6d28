package e2e

import (
	"fmt"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/alexedwards/argon2id"
	"github.com/stretchr/testify/require"
)

// registerCheaply makes an account whose password costs nothing to check, for tests that check it hundreds of times.
func (s *shop) registerCheaply(email string) client {
	customer := s.anonymous.register(email)
	hash, err := argon2id.CreateHash(password, &argon2id.Params{Memory: 8, Iterations: 1, Parallelism: 1, SaltLength: 16, KeyLength: 32})
	require.NoError(s.t, err)
	s.exec("UPDATE customers SET password_hash = $1 WHERE email = $2", hash, email)
	return customer
}

// visitorFrom is an anonymous caller whom a local proxy reports to be at an address.
func (s *shop) visitorFrom(address string) client {
	target, err := url.Parse(s.server.url)
	require.NoError(s.t, err)
	proxy := httptest.NewServer(&httputil.ReverseProxy{Transport: httpClient.Transport, Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Header.Set("X-Forwarded-For", address)
	}})
	s.t.Cleanup(proxy.Close)
	return s.anonymous.via(&server{url: proxy.URL})
}

func TestGuessesAreCountedAcrossServersOrElseOnEach(t *testing.T) {
	for name, scenario := range map[string]struct {
		env     []string
		allowed int
	}{"with Redis": {nil, 20}, "without": {[]string{"REDIS_URL="}, 40}} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, append(scenario.env, "ONCECART_RATE_LIMIT=on")...)
			both := []*server{s.server, s.start()}
			owner := s.registerCheaply("buyer@example.com")

			guesses := make([]answer, 50)
			for i := range guesses {
				guesses[i] = s.anonymous.via(both[i%2]).tryLogin([]string{"buyer@example.com", " BUYER@example.com"}[i/2%2], "a wrong guess")
			}

			require.Equal(t, map[string]int{"INVALID_CREDENTIALS": scenario.allowed, "RATE_LIMITED": 50 - scenario.allowed}, tally(guesses))
			for name, input := range map[string]obj{
				"login":            {"email": "buyer@example.com", "password": password},
				"registerCustomer": {"email": "buyer@example.com", "password": password},
				"changePassword":   {"currentPassword": password, "newPassword": newPassword},
				"deleteAccount":    {"password": password},
			} {
				require.True(t, owner.mutate(name, input, "").is("RATE_LIMITED").Get("userErrors.0.retryable").Bool(), name)
			}
			s.anonymous.tryLogin("neighbour@example.com", "a wrong guess").is("INVALID_CREDENTIALS")
		})
	}
}

func TestRightPasswordClearsTheCountOfWrongOnes(t *testing.T) {
	s := newShop(t, "ONCECART_RATE_LIMIT=on")
	s.registerCheaply("buyer@example.com")

	for range 2 {
		for range 19 {
			s.anonymous.tryLogin("buyer@example.com", "a typing mistake").is("INVALID_CREDENTIALS")
		}
		s.anonymous.login("buyer@example.com")
	}
}

func TestGuessesFromManyAddressesAreLimitedAndLeaveTheOwnerAWayIn(t *testing.T) {
	post := newPostOffice(t)
	s := newShop(t, append(post.env, "ONCECART_RATE_LIMIT=on", "ONCECART_TRUSTED_PROXIES=127.0.0.1")...)
	const email = "buyer@example.com"
	s.registerCheaply(email)
	post.next(email)

	var guesses []answer
	for i := range 12 {
		stranger := s.visitorFrom(fmt.Sprint("203.0.113.", i+1))
		for range 20 {
			guesses = append(guesses, stranger.tryLogin(email, "a wrong guess"))
		}
	}

	require.InDelta(t, 205, tally(guesses)["INVALID_CREDENTIALS"], 5, "200, and what was refilled meanwhile")
	s.anonymous.login(email)
	traveller := s.visitorFrom("198.51.100.1")
	traveller.mutate("requestPasswordReset", obj{"email": email}, "").ok()
	traveller.mutate("resetPassword", obj{"token": post.next(email).token(), "newPassword": newPassword}, "").ok()
	traveller.tryLogin(email, newPassword).ok()
}

func TestMailsToOneEmailAreLimited(t *testing.T) {
	s := newShop(t, append(newPostOffice(t).env, "ONCECART_RATE_LIMIT=on")...)
	customer, accepted := s.anonymous.register("buyer@example.com"), keyed(obj{})

	for _, email := range []string{"buyer@example.com", "nobody@example.com"} {
		asked := race(5, func(int) answer { return s.anonymous.mutate("requestPasswordReset", obj{"email": email}, "") })
		require.Equal(t, map[string]int{"OK": 3, "RATE_LIMITED": 2}, tally(asked), email)
	}
	customer.mutate("requestEmailVerification", accepted, "").ok()
	customer.mutate("requestEmailVerification", accepted, "").ok()
	customer.mutate("requestEmailVerification", obj{}, "").ok()
	customer.mutate("requestEmailVerification", obj{}, "").is("RATE_LIMITED")
	require.True(t, customer.mutate("requestEmailVerification", accepted, "").ok().replayed())

	customer.mutate("deleteAccount", obj{"password": password}, "").ok()
	s.anonymous.register("buyer@example.com").mutate("requestEmailVerification", accepted, "").is("RATE_LIMITED") // a new account is no way round
}

func TestAnAddressHasRoomForACrowdAndNoMore(t *testing.T) {
	for _, scenario := range []struct {
		quota, field string
		burst        int
	}{
		{"guest sessions from", "createGuestSession", 2000},
		{"registrations from", `registerCustomer(input: {email: "buyer@example.com", password: "a wrong guess"})`, 1000},
		{"sign in from", `login(input: {email: "buyer@example.com", password: "a wrong guess"})`, 2000},
	} {
		t.Run(scenario.quota, func(t *testing.T) {
			s := newShop(t, "ONCECART_RATE_LIMIT=on", "ONCECART_TRUSTED_PROXIES=127.0.0.1")
			s.registerCheaply("buyer@example.com")
			const aliases = 20
			crowd, batch := s.visitorFrom("203.0.113.1"), ""
			for i := range aliases {
				batch += fmt.Sprintf("a%d: %s { userErrors { message } } ", i, scenario.field)
			}
			refuses := func(c client) bool {
				return strings.Contains(c.query("mutation {"+batch+"}").body.Raw, scenario.quota)
			}

			admitted := 0
			for ; !refuses(crowd); admitted += aliases {
				require.Less(t, admitted, 2*scenario.burst)
			}

			require.GreaterOrEqual(t, admitted, scenario.burst)
			require.False(t, refuses(s.visitorFrom("203.0.113.2")))
		})
	}
}
