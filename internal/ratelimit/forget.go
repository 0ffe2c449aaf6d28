package ratelimit

import "context"

// Forget gives someone a shared quota back in full, as when they turn out to know the password.
func (l *Limiter) Forget(ctx context.Context, quota Quota, who string) {
	if l.on {
		l.buckets.Remove(bucket{quota.Of, who})
		_ = l.shared.Reset(ctx, l.redis.Key(quota.Of, who)) // a count that Redis keeps runs down by itself
	}
}
