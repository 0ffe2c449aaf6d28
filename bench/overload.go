package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"slices"
	"time"
)

const (
	overloadFactor = 2
	// overloadStretch makes the overload last 30 s at the default -seconds.
	overloadStretch = 3
	// overloadConnections are enough to fill the server's places for writes and have as many again to be shed.
	overloadConnections = 5000
	// normalShare of the peak rate, with nothing shed, counts as back to normal.
	normalShare = 0.8
	readEvery   = 20 * time.Millisecond
)

var overloadWorkloads = []workload{overload("overload", false), overload("overload-direct", true)}

func overload(name string, rotating bool) workload {
	return workload{name: name, yardstick: "hot at its peak", target: 0.6, maxMemoryMB: 500,
		custom: func(ctx context.Context, shop *shop, counted time.Duration) (result, error) {
			return measureOverload(ctx, shop, &connectionPool{rotating: rotating}, counted)
		}}
}

var readDuringOverload = newRequest(`query($id: ID!) { node(id: $id) { ... on Variant { quantityAvailable } } }`, `{"id":"%s"}`, `"quantityAvailable":`)

// measureOverload finds one server's peak, offers it a multiple of that, and then sees whether it is itself again.
func measureOverload(ctx context.Context, shop *shop, connections *connectionPool, counted time.Duration) (result, error) {
	order := shop.ordering(placeOrder, 1)
	var peak, after load
	var during openLoad
	var reads []time.Duration
	server, err := shop.whileServing(ctx, func() (err error) {
		if peak, err = drive(ctx, shop.addr, shop.customerTokens, counted, order); err != nil {
			return err
		}
		stopReading := keepReading(ctx, shop, overloadStretch*counted)
		during, err = offer(ctx, shop, connections, overloadFactor*peak.perSecond, overloadStretch*counted, order)
		if err != nil {
			return err
		}
		if reads, err = stopReading(); err != nil {
			return fmt.Errorf("a read during the overload: %w", err)
		}
		// Its warm-up is the time allowed for recovery, and an order that is shed fails it.
		after, err = drive(ctx, shop.addr, shop.customerTokens, warmUp, order)
		return err
	})
	if err != nil {
		return result{}, err
	}

	log.Printf("Aimed at %.0f orders/s and offered %.0f, which is %.2f times the peak; %.0f/s were shed",
		overloadFactor*peak.perSecond, during.offeredPerSecond, during.offeredPerSecond/peak.perSecond, during.shedPerSecond)
	log.Printf("%d reads beside them all succeeded, in %d ms at the median and %d ms at worst",
		len(reads), reads[len(reads)/2].Milliseconds(), reads[len(reads)-1].Milliseconds())
	log.Printf("The last answer came %.2f s after the load ended, and %s later the rate was %.0f%% of the peak",
		during.drained.Seconds(), warmUp, 100*after.perSecond/peak.perSecond)

	measured := result{load: during.load, ownYardstick: peak.perSecond, peakMemoryMB: server.peakMemoryMB}
	if offered := during.offeredPerSecond / peak.perSecond; offered < 0.95*overloadFactor {
		measured.misses = append(measured.misses, fmt.Sprintf("only %.2f times the peak was offered", offered))
	}
	if during.drained > warmUp || after.perSecond < normalShare*peak.perSecond {
		measured.misses = append(measured.misses, "not normal within "+warmUp.String())
	}
	return measured, nil
}

// wasShed reports whether the client's last answer was a BUSY, from admission control or from the order's queue.
func (c *client) wasShed() bool { return bytes.Contains(c.answer, []byte(`"code":"BUSY"`)) }

// keepReading reads a variant now and then, until stop returns how long each read took, in rising order.
func keepReading(ctx context.Context, shop *shop, length time.Duration) (stop func() ([]time.Duration, error)) {
	var took []time.Duration
	reading, stopReading := context.WithCancel(ctx)
	ended := make(chan error, 1)
	go func() {
		c, err := dial(ctx, shop.addr, "", time.Now().Add(length+2*answerTimeout))
		if err == nil {
			defer c.conn.Close()
		}
		for ; err == nil && (reading.Err() == nil || len(took) == 0); time.Sleep(readEvery) {
			began := time.Now()
			_, err = c.send(readDuringOverload, "", shop.variantIDs[0])
			took = append(took, time.Since(began))
		}
		ended <- err
	}()
	return func() ([]time.Duration, error) {
		stopReading()
		err := <-ended
		slices.Sort(took)
		return took, err
	}
}
