package repo

import (
	"context"
	"strconv"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"oncecart/internal/mutation"
	"oncecart/internal/ratelimit"
	"oncecart/models"
)

var (
	// Only different codes count, so an office that shares one code, or a page that quotes at each keystroke, uses one.
	codesOfCaller  = ratelimit.Quota{Of: "different coupon codes", Burst: 20, Every: 30 * time.Second}
	codesOfAddress = ratelimit.Quota{Of: "different coupon codes from this address", Burst: 300, Every: 2 * time.Second}
	pointSpends    = ratelimit.Quota{Of: "orders with points", Burst: 1, Every: time.Second}
)

const maxCountedUses = 50_000

// countedUses are the uses that this server has lately counted, and need not count again.
type countedUses = *lru.Cache[countedUse, *verdict]

type countedUse struct{ quota, who, what string }

type verdict struct {
	until time.Time
	err   func() error
}

func newCountedUses() countedUses {
	uses, _ := lru.New[countedUse, *verdict](maxCountedUses) // fails only on a size below 1
	return uses
}

// countOnce counts a use against a quota, unless it is a repeat within the time that the quota takes to refill.
func (s *Shop) countOnce(ctx context.Context, quota ratelimit.Quota, who, what string) error {
	use := countedUse{quota.Of, who, what}
	if last, known := s.counted.Get(use); known && time.Now().After(last.until) {
		s.counted.Remove(use)
	}
	first := &verdict{
		until: time.Now().Add(time.Duration(quota.Burst) * quota.Every),
		err:   sync.OnceValue(func() error { return s.Limiter.Shared(ctx, quota, who) }),
	}
	if earlier, repeated, _ := s.counted.PeekOrAdd(use, first); repeated {
		first = earlier
	}
	if first.err() != nil {
		s.counted.Remove(use)
	}
	return first.err()
}

// limitCodes refuses a caller who is guessing at coupon codes.
func (s *Shop) limitCodes(ctx context.Context, caller models.Caller, typed *string) error {
	code := models.CouponCode(models.Or(typed, ""))
	if code == "" || len(code) > 4*models.MaxName || caller.IsStaff() || !s.Limiter.On() {
		return nil
	}
	if caller.CustomerID != 0 {
		if err := s.countOnce(ctx, codesOfCaller, strconv.FormatInt(caller.CustomerID, 10), code); err != nil {
			return err
		}
	}
	return s.countOnce(ctx, codesOfAddress, caller.Address, code)
}

// limitOrder refuses a new order that is past a quota.
func (s *Shop) limitOrder(ctx context.Context, origin mutation.Origin, in models.PlaceOrderInput) mutation.Origin {
	caller, key, code, points := origin.Caller, in.ClientMutationID, in.CouponCode, models.Or(in.PointsToSpend, 0)
	origin.Admit = func() error {
		if err := s.limitCodes(ctx, caller, code); err != nil || points == 0 || !s.Limiter.On() {
			return err
		}
		return s.countOnce(ctx, pointSpends, strconv.FormatInt(caller.CustomerID, 10), key)
	}
	return origin
}
