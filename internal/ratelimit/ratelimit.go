// Package ratelimit counts what callers and addresses do against quotas.
package ratelimit

import (
	"context"
	"math"
	"time"

	"github.com/go-redis/redis_rate/v10"
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"oncecart/internal/redisconn"
	"oncecart/models"
)

// maxBuckets bounds a server's memory for quotas. The longest unused are forgotten, and they are mostly full.
const maxBuckets = 100_000

// Quota allows Burst uses at once, and one more for each Every that passes.
type Quota struct {
	// Of says what is counted, for the refusal: "attempts to sign in". No two quotas share it.
	Of    string
	Burst int
	Every time.Duration
}

// Limiter holds the counts.
type Limiter struct {
	on      bool
	redis   *redisconn.Client
	shared  *redis_rate.Limiter
	buckets *lru.Cache[bucket, *rate.Limiter]
	seats   occupancy
}

type bucket struct{ of, who string }

// New makes a limiter. One that is not on allows everything.
func New(redis *redisconn.Client, on bool) *Limiter {
	buckets, _ := lru.New[bucket, *rate.Limiter](maxBuckets) // fails only on a size below 1
	return &Limiter{on: on, redis: redis, shared: redis_rate.NewLimiter(redis), buckets: buckets, seats: occupancy{taken: map[bucket]int{}}}
}

// On is false when the operator has lifted every quota.
func (l *Limiter) On() bool { return l.on }

// Shared counts one use across all servers, or on this one while Redis is away. Its only error is a
// RATE_LIMITED refusal. Never call it inside a transaction.
func (l *Limiter) Shared(ctx context.Context, quota Quota, who string) error {
	if !l.on {
		return nil
	}
	result, err := l.shared.Allow(ctx, l.redis.Key(quota.Of, who), redis_rate.Limit{Rate: 1, Period: quota.Every, Burst: quota.Burst})
	switch {
	case err != nil:
		return l.Local(quota, who, 1)
	case result.Allowed == 0:
		return quota.refuse(result.RetryAfter)
	default:
		return nil
	}
}

// Forget gives someone a shared quota back in full, as when they turn out to know the password.
func (l *Limiter) Forget(ctx context.Context, quota Quota, who string) {
	if l.on {
		l.buckets.Remove(bucket{quota.Of, who})
		_ = l.shared.Reset(ctx, l.redis.Key(quota.Of, who)) // a count that Redis keeps runs down by itself
	}
}

// Local counts uses on this server alone, which costs no round trip. Its only error is a RATE_LIMITED refusal.
func (l *Limiter) Local(quota Quota, who string, uses int) error {
	if !l.on {
		return nil
	}
	key := bucket{quota.Of, who}
	tokens, known := l.buckets.Get(key)
	if !known {
		tokens = rate.NewLimiter(rate.Every(quota.Every), quota.Burst)
		if first, raced, _ := l.buckets.PeekOrAdd(key, tokens); raced {
			tokens = first
		}
	}
	now := time.Now()
	if tokens.AllowN(now, uses) {
		return nil
	}
	return quota.refuse(time.Duration((float64(uses) - tokens.TokensAt(now)) * float64(quota.Every)))
}

func (q Quota) refuse(wait time.Duration) error {
	wait = max(wait.Round(time.Millisecond), 0) + time.Millisecond
	return models.Refuse(models.ErrorCodeRateLimited, "Too many %s. Try again in %.0f s.", q.Of, math.Ceil(wait.Seconds())).RetryAfter(wait)
}
