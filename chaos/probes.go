package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"oncecart/internal/db"
)

// The probes measure on a quiet shop, before the storm. Their limits leave room for a slow machine, and are still far
// below what the same probes measure with the guard taken out.
const (
	longestHold = 3 * db.MaxRequestAge
	// redisSlack is half of what each command would lose to a frozen Redis that had not been noticed.
	redisSlack   = 250 * time.Millisecond
	redisSamples = 15
)

// probeFrozenServer times an order for a variant that a frozen server has locked.
func (s *stage) probeFrozenServer(ctx context.Context) error {
	var orders sync.WaitGroup
	defer orders.Wait()
	order := func(i int) <-chan struct{} {
		w, placed := s.shoppers[i].order(s.hot, 1), make(chan struct{})
		w.via = s.servers[i]
		orders.Go(func() {
			defer close(placed)
			s.shoppers[i].do(ctx, w)
		})
		return placed
	}
	return whileFrozenMidCommit(ctx, s.servers[0], func() { order(0) }, func() error {
		frozen := time.Now()
		free, err := s.db.Exec(ctx, "SELECT FROM variants WHERE id = $1 FOR NO KEY UPDATE SKIP LOCKED", rowOf(s.hot))
		if err != nil {
			return err
		} else if free.RowsAffected() > 0 {
			return errors.New("the frozen server does not hold the hot row, so there is nothing to measure")
		}
		select {
		case <-order(1):
		case <-time.After(longestHold):
		}
		held := time.Since(frozen).Round(100 * time.Millisecond)
		fmt.Printf("An order waited %s for a row that a frozen server held.\n", held)
		s.found.expect(held < longestHold, frozenServerLetsGo, "it still held one after %s", held)
		return nil
	})
}

// probeFrozenRedis turns one server's quotas on for a while, since they put Redis on an order's path.
func (s *stage) probeFrozenRedis(ctx context.Context) error {
	target := s.servers[0]
	if err := target.restart(ctx, "ONCECART_RATE_LIMIT=on"); err != nil {
		return err
	}
	process, err := s.redisProcess(ctx)
	if err != nil {
		return err
	}
	code := 0
	// Each new coupon code is counted in Redis. A buyer whose code is refused orders without it.
	checkout := func(c *shopper) time.Duration {
		code++
		began, order := time.Now(), c.order(s.plentiful[0], 1)
		order.via = target
		c.do(ctx, order.with("couponCode", fmt.Sprint("GUESS", code)).or("COUPON_NOT_APPLICABLE", "NOT_FOUND"))
		c.do(ctx, order)
		return time.Since(began)
	}
	median := func() time.Duration {
		times := make([]time.Duration, redisSamples)
		for i := range times {
			times[i] = checkout(s.shoppers[i])
		}
		slices.Sort(times)
		return times[len(times)/2].Round(100 * time.Microsecond)
	}

	usual := median()
	err = whileFrozen(process, func() error {
		first, noticed := checkout(s.shoppers[0]).Round(time.Millisecond), median()
		fmt.Printf("Checkout took %s. With Redis frozen the first took %s, and then %s (medians of %d).\n", usual, first, noticed, redisSamples)
		s.found.expect(noticed < 2*usual+redisSlack, frozenRedisIsSkipped, "checkout went from %s to %s", usual, noticed)
		return nil
	})
	return errors.Join(err, target.restart(ctx))
}
