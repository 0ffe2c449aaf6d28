package e2e

import (
	"context"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"oncecart/internal/redisconn/redistest"
)

// claimLocks lists the shop's claim locks in Redis.
func (s *shop) claimLocks() (*redis.Client, func() []string) {
	options, err := redis.ParseURL(servers.RedisURL)
	require.NoError(s.t, err)
	client := redis.NewClient(options)
	s.t.Cleanup(func() { _ = client.Close() })
	var id string
	require.NoError(s.t, s.db.QueryRow(s.t.Context(), "SELECT id::text FROM shop").Scan(&id))
	return client, func() []string { return client.Keys(context.Background(), "oncecart:"+id+":claim:*").Val() }
}

func TestClaimsStayExactWhateverRedisDoes(t *testing.T) {
	t.Parallel()
	down := redistest.NewLine(t, servers.RedisURL)
	down.Freeze()
	for name, env := range map[string][]string{"working": nil, "losing its locks": nil, "down": {"REDIS_URL=" + down.URL}, "absent": {"REDIS_URL="}} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, env...)
			servers, customers := []*server{s.server, s.start()}, s.customers(12)
			scarce := s.coupon(obj{"amountOff": "5", "requiresClaim": true, "totalLimit": 15, "perCustomerLimit": 2})
			ample := s.coupon(obj{"amountOff": "5", "requiresClaim": true, "perCustomerLimit": 2})

			flushing, stop := context.WithCancel(t.Context())
			var flusher sync.WaitGroup
			if client, locks := s.claimLocks(); name == "losing its locks" {
				flusher.Go(func() {
					for flushing.Err() == nil {
						client.Del(flushing, append(locks(), "none")...)
					}
				})
			}
			claims := race(120, func(i int) answer { return customers[i/10].via(servers[i%2]).claim([]string{scarce, ample}[i/2%2]) })
			stop()
			flusher.Wait()

			issued := tallyBy(claims, func(a answer) string { return a.text("issuedCoupon.coupon.code") })
			require.Equal(t, map[string]int{scarce: 15, ample: 24, "": 81}, issued)
			codes := tally(claims)
			require.Equal(t, 81, codes["COUPON_EXHAUSTED"]+codes["COUPON_LIMIT_REACHED"], codes)
		})
	}
}

func TestClaimHoldsItsLockUntilItCommits(t *testing.T) {
	s := newShop(t)
	slow, tap := s.startTapped()
	customer, code := s.customer(), s.coupon(obj{"amountOff": "5", "requiresClaim": true})
	_, locks := s.claimLocks()
	awaitCommit, proceed := tap.stallCommitOf(t, `INSERT INTO "issued_coupons"`)
	first := make(chan answer, 1)
	go func() { first <- customer.via(slow).claim(code) }()
	awaitCommit()

	// This waits for twice the lock's lifetime, so only renewals can keep it out.
	second := customer.mutate("claimCoupon", obj{"code": code}, "")
	proceed()

	require.Contains(t, second.is("BUSY").text("userErrors.0.message"), "Another claim")
	(<-first).ok()
	require.Empty(t, locks())
}
