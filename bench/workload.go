package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// workloads is every area's table, in the order they run. Each area has a file.
var workloads = slices.Concat(orderWorkloads, checkoutWorkloads, paymentWorkloads, catalogueWorkloads, eventWorkloads, overloadWorkloads)

// A workload is one row of the report.
type workload struct {
	name      string
	yardstick string  // as a yardstick's script prints it, such as "textbook hot" or "vendure product"
	target    float64 // times the yardstick
	// Further targets. Zero sets none.
	maxP99OverP50 float64
	maxMemoryMB   float64
	// prepare creates whatever the workload needs beyond the seed, and returns what each client repeats.
	prepare func(context.Context, *shop) (operation, error)
	// custom, if set, is measured in place of prepare's operation, for the given time.
	custom func(context.Context, *shop, time.Duration) (result, error)
}

// An operation is one or more requests that count as one. It returns an error for any answer but the right one.
type operation func(*client) error

type result struct {
	workload
	load
	peakMemoryMB float64
	// A custom workload can measure its own yardstick, and miss targets of its own.
	ownYardstick float64
	misses       []string
}

func namesOf(workloads []workload) string {
	var names []string
	for _, w := range workloads {
		names = append(names, w.name)
	}
	return strings.Join(names, ",")
}

func chooseWorkloads(names string) ([]workload, error) {
	var chosen []workload
	known := slices.Concat(workloads, wideWorkloads)
	for name := range strings.SplitSeq(names, ",") {
		i := slices.IndexFunc(known, func(w workload) bool { return w.name == name })
		if i < 0 {
			return nil, fmt.Errorf("no workload is named %q; choose from %s", name, namesOf(known))
		}
		chosen = append(chosen, known[i])
	}
	return chosen, nil
}

// measure gives the workload a server process of its own, so that the peak memory and CPU time are its alone.
func (w workload) measure(ctx context.Context, shop *shop, counted time.Duration, profiled bool) (result, error) {
	if w.custom != nil {
		measured, err := w.custom(ctx, shop, counted)
		measured.workload = w
		return measured, err
	}
	var repeated operation
	_, err := shop.whileServing(ctx, func() (err error) {
		repeated, err = w.prepare(ctx, shop)
		return err
	})
	if err != nil {
		return result{}, err
	}

	var profile *profile
	if profiled {
		if profile, err = startProfile(ctx, shop.db); err != nil {
			return result{}, err
		}
	}
	var measured load
	server, err := shop.whileServing(ctx, func() (err error) {
		measured, err = drive(ctx, shop.addr, shop.customerTokens, counted, repeated)
		return err
	})
	if err == nil && profiled {
		err = profile.print(ctx, server, measured.operations)
	}
	return result{workload: w, load: measured, peakMemoryMB: server.peakMemoryMB}, err
}
