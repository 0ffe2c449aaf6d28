package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"sync/atomic"
	"time"
)

// A size is how much a shop holds. It has as many customers as products.
type size struct{ products, orders int }

var tenthSize, fullSize = size{10_000, 200_000}, size{100_000, 2_000_000}

// largeStretch times the full shop for a minute at the default -seconds. The survey's copy has just forced a checkpoint,
// and in the first seconds after one nearly every order logs whole pages of its indexes.
const largeStretch = 6

// growthTimeout is far longer than the orders should take.
const growthTimeout = 2 * time.Hour

// measureLargeShop surveys a new shop as seeded, at a tenth of the full size and at the full size. Its result is the
// rate of orders at the end, with that at the start as the yardstick.
func measureLargeShop(ctx context.Context, shared *shop, counted time.Duration) (large result, _ error) {
	s, err := shared.seededAnew(ctx)
	if err != nil {
		return result{}, err
	}
	defer s.db.Close(ctx)
	// Nothing may expire while the shop is measured. Records and events are kept for a day or more as it is.
	s.settings = []string{"ONCECART_PAYMENT_WINDOW=24h"}
	spread := workload{prepare: ordersOver(productCount)}
	var surveys [3]survey
	var small result
	for _, step := range []func() error{
		func() (err error) { surveys[0], err = s.survey(ctx); return err },
		func() (err error) { small, err = spread.measure(ctx, s, counted, false); return err },
		func() error { return s.grow(ctx, tenthSize) },
		func() (err error) { surveys[1], err = s.survey(ctx); return err },
		func() error { return s.grow(ctx, fullSize) },
		func() (err error) { surveys[2], err = s.survey(ctx); return err },
		func() (err error) { large, err = spread.measure(ctx, s, largeStretch*counted, false); return err },
		func() error { return s.verify(ctx) },
	} {
		if err = step(); err != nil {
			break
		}
	}
	// What was timed before a failure took too long to throw away.
	table, over := compare(surveys[0], surveys[1], surveys[2])
	fmt.Print(table)
	if large.ownYardstick = small.perSecond; over > 0 {
		large.misses = []string{fmt.Sprintf("%d of the survey over or not timed", over)}
	}
	return large, err
}

// grow fills the shop through its own commands and API, but for the customers, whose passwords would take an hour to hash.
func (s *shop) grow(ctx context.Context, to size) error {
	log.Printf("Growing to %d products, as many customers and %d orders", to.products, to.orders)
	var products int
	if err := s.db.QueryRow(ctx, "SELECT count(*) FROM products").Scan(&products); err != nil {
		return err
	}
	if _, err := s.importProducts(ctx, productFile(products, to.products), to.products-products); err != nil {
		return err
	}
	if _, err := s.db.Exec(ctx, `INSERT INTO customers (email, password_hash, first_name, last_name)
		SELECT md5(n::text) || '@example.test', '', left(md5('first' || n), 8), left(md5('last' || n), 8)
		FROM generate_series((SELECT count(*) + 1 FROM customers), $1::bigint) AS n`, to.products); err != nil {
		return err
	}
	if _, err := s.whileServing(ctx, func() error { return s.orderUpTo(ctx, int64(to.orders)) }); err != nil {
		return err
	}
	// A shop takes months to grow so large, which is time enough for this.
	_, err := s.db.Exec(ctx, "VACUUM ANALYZE")
	return err
}

// orderUpTo places orders until the shop has so many. One in four is paid.
func (s *shop) orderUpTo(ctx context.Context, orders int64) error {
	unpaid := s.ordering(placeOrder, productCount)
	paid, _ := paidOrdersOver(productCount)(ctx, s) // it cannot fail
	enough := errors.New("enough orders")
	var begun atomic.Int64
	begun.Store(s.acknowledgedOrders.Load())
	_, err := drive(ctx, s.addr, s.customerTokens, growthTimeout, func(c *client) error {
		number := begun.Add(1)
		if number > orders {
			return enough
		}
		if number%(orders/10) == 0 {
			log.Printf("%d orders", number)
		}
		if number%4 == 0 {
			return paid(c)
		}
		return unpaid(c)
	})
	if errors.Is(err, enough) {
		return nil
	}
	return errors.Join(fmt.Errorf("stopped at %d orders", s.acknowledgedOrders.Load()), err)
}
