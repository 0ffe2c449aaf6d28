package main

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// warmUp lets connections open and statements be prepared before anything counts.
	warmUp = 2 * time.Second
	// answerTimeout is how long after the end a request in flight may take. The server itself gives up much sooner.
	answerTimeout = 30 * time.Second
)

// A load is what the clients saw.
type load struct {
	perSecond  float64
	p50, p99   time.Duration
	operations int // including those outside the counted time
}

// drive has one client for each token repeat the operation, without pause. An operation counts if it ends within the
// counted time. Those in flight at the end are waited for, so that every order stored is also acknowledged.
func drive(ctx context.Context, addr string, tokens []string, counted time.Duration, repeated operation) (load, error) {
	from := time.Now().Add(warmUp)
	until := from.Add(counted)
	latencies := make([][]time.Duration, len(tokens))
	operations := make([]int, len(tokens))

	clients, ctx := errgroup.WithContext(ctx)
	for i, token := range tokens {
		clients.Go(func() error {
			c, err := dial(ctx, addr, token, until.Add(answerTimeout))
			if err != nil {
				return err
			}
			defer c.conn.Close()
			for began := time.Now(); began.Before(until) && ctx.Err() == nil; {
				if err := repeated(c); err != nil {
					return err
				}
				ended := time.Now()
				if ended.After(from) && ended.Before(until) {
					latencies[i] = append(latencies[i], ended.Sub(began))
				}
				operations[i]++
				began = ended
			}
			return ctx.Err()
		})
	}
	if err := clients.Wait(); err != nil {
		return load{}, err
	}

	all := slices.Concat(latencies...)
	if len(all) == 0 {
		return load{}, errors.New("no operation ended within the counted time")
	}
	slices.Sort(all)
	measured := load{perSecond: float64(len(all)) / counted.Seconds(), p50: all[len(all)/2], p99: all[len(all)*99/100]}
	for _, count := range operations {
		measured.operations += count
	}
	return measured, nil
}
