package main

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// An openLoad is what the clients of an open loop saw. Its rate and latencies are of the successes.
type openLoad struct {
	load
	offeredPerSecond, shedPerSecond float64
	// drained is how long after the end the last answer came.
	drained time.Duration
}

// A connectionPool hands out the connection that was used last, as a proxy or net/http's client does.
type connectionPool struct {
	// rotating hands out the one that has been idle longest, as if each belonged to a different shopper.
	rotating bool

	mu   sync.Mutex
	idle []*client
}

func (p *connectionPool) put(c *client) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, c)
}

// take returns nil if all are in use.
func (p *connectionPool) take() (c *client) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch last := len(p.idle) - 1; {
	case last < 0:
	case p.rotating:
		c, p.idle = p.idle[0], p.idle[1:]
	default:
		c, p.idle = p.idle[last], p.idle[:last]
	}
	return c
}

// offer starts operations at a steady rate, whether or not earlier ones have been answered. One that falls due while
// every connection is in use is not sent, and so is missing from the rate offered. None is retried.
func offer(ctx context.Context, shop *shop, idle *connectionPool, perSecond float64, length time.Duration, repeated operation) (openLoad, error) {
	for i := range overloadConnections {
		c, err := dial(ctx, shop.addr, shop.customerTokens[i%len(shop.customerTokens)], time.Now().Add(length+2*answerTimeout))
		if err != nil {
			return openLoad{}, err
		}
		defer c.conn.Close()
		idle.put(c)
	}

	var (
		mu         sync.Mutex
		latencies  []time.Duration
		sent, shed int
	)
	from := time.Now()
	until := from.Add(length)
	inFlight, ctx := errgroup.WithContext(ctx)
	attempt := func(c *client) error {
		began := time.Now()
		c.answer = c.answer[:0]
		err := repeated(c)
		ended := time.Now()
		mu.Lock()
		defer mu.Unlock()
		switch {
		case err != nil && !c.wasShed():
			return err
		case err != nil:
			shed++
		case ended.Before(until):
			latencies = append(latencies, ended.Sub(began))
		}
		idle.put(c)
		return nil
	}
	for due := 0; time.Now().Before(until) && ctx.Err() == nil; time.Sleep(time.Millisecond) {
		for dueByNow := int(time.Since(from).Seconds() * perSecond); due < dueByNow; due++ {
			if c := idle.take(); c != nil {
				sent++
				inFlight.Go(func() error { return attempt(c) })
			}
		}
	}
	if err := inFlight.Wait(); err != nil {
		return openLoad{}, err
	}

	if len(latencies) == 0 {
		return openLoad{}, errors.New("no operation succeeded under the load")
	}
	slices.Sort(latencies)
	count, seconds := len(latencies), length.Seconds()
	return openLoad{
		load:             load{perSecond: float64(count) / seconds, p50: latencies[count/2], p99: latencies[count*99/100], operations: sent},
		offeredPerSecond: float64(sent) / seconds, shedPerSecond: float64(shed) / seconds, drained: time.Since(until),
	}, nil
}
