package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"oncecart/internal/broker/natstest"
)

// backlogTarget is how soon after the last order NATS should have every event.
const backlogTarget = 2 * time.Second

var eventWorkloads = []workload{{name: "nats", yardstick: "hot without NATS", target: 0.75, custom: measureNATS}}

// measureNATS takes its yardstick just before, so that both runs meet tables of about the same size.
func measureNATS(ctx context.Context, shop *shop, counted time.Duration) (result, error) {
	without, err := workload{prepare: ordersOver(1)}.measure(ctx, shop, counted, false)
	if err != nil {
		return result{}, err
	}
	broker, stopNATS, err := shop.useNATS(ctx)
	if err != nil {
		return result{}, err
	}
	defer stopNATS()

	with := result{ownYardstick: without.perSecond}
	var drained time.Duration
	server, err := shop.whileServing(ctx, func() (err error) {
		if with.load, err = drive(ctx, shop.addr, shop.customerTokens, counted, shop.ordering(placeOrder, 1)); err == nil {
			drained, err = shop.awaitDrained(ctx, "the backlog", `SELECT EXISTS (SELECT FROM outbox_backlog WHERE consumer = 'nats')`)
		}
		return err
	})
	if err != nil {
		return result{}, err
	}
	with.peakMemoryMB = server.peakMemoryMB
	if drained > backlogTarget {
		with.misses = append(with.misses, fmt.Sprintf("backlog took %.1f s", drained.Seconds()))
	}

	stored, err := broker.Count(ctx, "oncecart", "oncecart.order.placed")
	if err == nil && stored != with.operations {
		err = fmt.Errorf("%d orders were placed but NATS has %d", with.operations, stored)
	}
	log.Printf("NATS had %d order.placed events %.2f s after the last order", stored, drained.Seconds())
	return with, err
}

// useNATS has the next servers publish to a new broker, until stop is called.
func (s *shop) useNATS(ctx context.Context) (_ *natstest.Server, stop func(), _ error) {
	dir, err := os.MkdirTemp("", "oncecart-bench-nats-")
	if err != nil {
		return nil, nil, err
	}
	broker, err := natstest.Start(ctx, ".", dir)
	if err != nil {
		return nil, nil, errors.Join(err, os.RemoveAll(dir))
	}
	s.settings = []string{"NATS_URL=" + broker.URL}
	return broker, func() {
		s.settings = nil
		broker.Stop()
		_ = os.RemoveAll(dir) // it is under the system's temporary directory
	}, nil
}
