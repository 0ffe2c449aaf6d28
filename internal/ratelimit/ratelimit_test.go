package ratelimit

import (
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"oncecart/internal/redisconn/redistest"
	"oncecart/models"
)

func TestMain(m *testing.M) { redistest.Main(m) }

var hourly = Quota{Of: "tries", Burst: 10, Every: time.Hour}

func newLimiter(t *testing.T, redisURL string) *Limiter {
	return New(redistest.Open(t, redisURL, t.Name()), true)
}

// waitOf is how long a refusal says to wait.
func waitOf(t *testing.T, err error) time.Duration {
	t.Helper()
	refusal, ok := errors.AsType[models.Refusal](err)
	require.True(t, ok, "want a refusal, got %v", err)
	require.Equal(t, models.ErrorCodeRateLimited, refusal[0].Code)
	return time.Duration(*refusal[0].RetryAfterMs) * time.Millisecond
}

// allowedOf makes so many attempts at once, and counts those that are allowed.
func allowedOf(attempts int, attempt func(i int) error) int {
	var allowed atomic.Int64
	var all sync.WaitGroup
	for i := range attempts {
		all.Go(func() {
			if attempt(i) == nil {
				allowed.Add(1)
			}
		})
	}
	all.Wait()
	return int(allowed.Load())
}

func TestWaitingAsLongAsToldIsEnough(t *testing.T) {
	limiter := newLimiter(t, "")
	synctest.Test(t, func(t *testing.T) {
		require.NoError(t, limiter.Local(hourly, "a", 8))
		wait := waitOf(t, limiter.Local(hourly, "a", 5))
		require.InDelta(t, 3*time.Hour, wait, float64(2*time.Millisecond))

		time.Sleep(wait - time.Second)
		require.Error(t, limiter.Local(hourly, "a", 5))
		time.Sleep(time.Second)
		require.NoError(t, limiter.Local(hourly, "a", 5), "the refusals used nothing up")
	})
}

func TestCallersAndQuotasAreCountedApart(t *testing.T) {
	other := Quota{Of: "other tries", Burst: 1, Every: time.Hour}
	for _, redisURL := range []string{"", redistest.URL} {
		limiter := newLimiter(t, redisURL)
		require.Equal(t, hourly.Burst, allowedOf(50, func(int) error { return limiter.Shared(t.Context(), hourly, "a") }))
		require.NoError(t, limiter.Shared(t.Context(), hourly, "b"))
		require.NoError(t, limiter.Shared(t.Context(), other, "a"))
	}
}

func TestASharedQuotaHoldsAcrossServersAndNotAcrossShops(t *testing.T) {
	servers := []*Limiter{newLimiter(t, redistest.URL), newLimiter(t, redistest.URL)}

	require.Equal(t, hourly.Burst, allowedOf(50, func(i int) error { return servers[i%2].Shared(t.Context(), hourly, "a") }))

	require.InDelta(t, time.Hour, waitOf(t, servers[0].Shared(t.Context(), hourly, "a")), float64(5*time.Minute))
	require.NoError(t, New(redistest.Open(t, redistest.URL, "another shop"), true).Shared(t.Context(), hourly, "a"))
}

func TestASharedQuotaHoldsOnOneServerWhileRedisIsFrozen(t *testing.T) {
	line := redistest.NewLine(t, redistest.URL)
	line.Freeze()
	limiter := newLimiter(t, line.URL)

	require.Equal(t, hourly.Burst, allowedOf(50, func(int) error { return limiter.Shared(t.Context(), hourly, "a") }))
}

func TestMemoryIsBounded(t *testing.T) {
	limiter := newLimiter(t, "")
	for who := range maxBuckets + 10 {
		_ = limiter.Local(hourly, strconv.Itoa(who), 1)
	}
	require.Equal(t, maxBuckets, limiter.buckets.Len())
}

func TestASeatIsFreeOnceReleased(t *testing.T) {
	limiter, one := newLimiter(t, ""), Seats{Of: "streams", Most: 1}
	release, err := limiter.Hold(one, "a")
	require.NoError(t, err)
	_, err = limiter.Hold(one, "a")
	require.Positive(t, waitOf(t, err))

	release()

	require.Empty(t, limiter.seats.taken)
	require.Equal(t, 1, allowedOf(50, func(int) error {
		_, err := limiter.Hold(one, "a")
		return err
	}))
}

func TestOffAllowsEverything(t *testing.T) {
	limiter := New(redistest.Open(t, redistest.URL, t.Name()), false)
	require.Equal(t, 50, allowedOf(50, func(int) error {
		_, err := limiter.Hold(Seats{Of: "streams", Most: 1}, "a")
		return errors.Join(err, limiter.Local(hourly, "a", 1), limiter.Shared(t.Context(), hourly, "a"))
	}))
}
