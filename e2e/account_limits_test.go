package e2e

import (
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

func TestMailsToOneEmailAreLimited(t *testing.T) {
	s := newShop(t, append(newPostOffice(t).env, "ONCECART_RATE_LIMIT=on")...)
	customer, accepted := s.anonymous.register("buyer@example.com"), keyed(obj{})

	for _, email := range []string{"buyer@example.com", "nobody@example.com"} {
		asked := race(5, func(int) answer { return s.anonymous.mutate("requestPasswordReset", obj{"email": email}, "") })
		require.Equal(t, map[string]int{"OK": 3, "RATE_LIMITED": 2}, tally(asked), email)
	}
	customer.mutate("requestEmailVerification", accepted, "").ok()
	customer.mutate("requestEmailVerification", obj{}, "").ok()
	customer.mutate("requestEmailVerification", obj{}, "").is("RATE_LIMITED")
	require.True(t, customer.mutate("requestEmailVerification", accepted, "").ok().replayed())
}
