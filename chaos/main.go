// Chaos runs a shop on three servers, breaks every part of it while clients write, and then checks that nothing
// was lost, doubled or oversold. docs/faults.md describes it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"oncecart/internal/localdb/localdbtest"
)

// minClients leaves enough accounts to race for a coupon.
const minClients = 16

type options struct {
	seed                        uint64
	operations, faults, clients int
	timeout                     time.Duration
	// even plays each scene as often as any other.
	even bool
	// without is the guard that the servers are built without, if any.
	without *guard
}

func main() {
	log.SetFlags(log.Ltime)
	debug.SetGCPercent(300) // the clients share their cores with the shop
	var o options
	flag.Uint64Var(&o.seed, "seed", rand.Uint64N(1e9), "decides the clients' choices and the plan of faults")
	flag.IntVar(&o.operations, "operations", 1_000_000, "the least number of writes, not counting retries and repeats")
	flag.IntVar(&o.faults, "faults", 200, fmt.Sprintf("the number of faults; the first %d are one of each kind", len(faultKinds)))
	flag.IntVar(&o.clients, "clients", 640, "the number of shoppers")
	flag.BoolVar(&o.even, "even", false, "do not favour the batched writes, so that a short run has many of every other kind")
	flag.DurationVar(&o.timeout, "timeout", 30*time.Minute, "when to give a run up")
	without := flag.String("without", "", "take out a guard, and succeed only if the suite notices: all, or some of "+guardNames())
	flag.Parse()

	chosen, err := findGuards(*without)
	if flag.NArg() > 0 || o.operations < 1 || o.faults < 0 || o.clients < minClients {
		err = fmt.Errorf("there are no arguments but flags; -operations must be at least 1, -faults 0 and -clients %d", minClients)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	if len(chosen) == 0 {
		err = runAndJudge(ctx, o)
	}
	for _, o.without = range chosen {
		if ctx.Err() == nil {
			err = errors.Join(err, runAndJudge(ctx, o))
		}
	}
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

// runAndJudge keeps the run's directory if it fails.
func runAndJudge(ctx context.Context, o options) error {
	ctx, cancel := context.WithTimeout(ctx, o.timeout)
	defer cancel()
	dir, err := localdbtest.MakeDir()
	if err != nil {
		return err
	}
	replay := fmt.Sprintf("-seed %d -operations %d -faults %d -clients %d -even=%t", o.seed, o.operations, o.faults, o.clients, o.even)
	if o.without != nil {
		replay += " -without " + o.without.name
	}
	log.Print("running with ", replay)

	found := new(findings)
	if err = run(ctx, o, dir, found); err == nil {
		found.print(os.Stdout)
		err = found.judge(o.without)
	}
	if err != nil {
		return fmt.Errorf("%w\nThe logs and the database are in %s. To replay: make chaos ARGS='%s'", err, dir, replay)
	}
	if o.without != nil {
		fmt.Printf("Without %q the suite fails, as it should: %s.\n", o.without.name, o.without.breaks)
	}
	return os.RemoveAll(dir)
}

// run returns an error only if it could not finish. What is wrong with the shop goes into found.
func run(ctx context.Context, o options, dir string, found *findings) error {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	s := &stage{options: o, dir: dir, found: found, abort: abort}
	defer s.close()
	for _, step := range []func(context.Context) error{
		s.open, s.stockShop, s.probeFrozenRedis, s.probeFrozenServer, s.storm, s.settle,
		s.checkHistory, s.checkLinearizable, s.checkProvider, s.checkDeliveries, s.audit,
	} {
		err := step(ctx)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// storm has the clients shop until they have done their operations and the last fault has healed.
func (s *stage) storm(ctx context.Context) error {
	kinds := faultKinds
	if s.without != nil {
		kinds = s.without.faults
	}
	plan := planFaults(s.seed, s.faults, kinds)
	began, before := time.Now(), s.history.length()
	calm := make(chan struct{})
	work, ctx := errgroup.WithContext(ctx)
	work.Go(func() error {
		defer close(calm)
		return s.inflictFaults(ctx, plan, func() int { return s.history.length() - before })
	})
	for _, shopper := range s.shoppers {
		work.Go(func() error {
			shopper.shop(ctx, calm)
			return nil
		})
	}
	if err := work.Wait(); err != nil {
		return err
	}
	fmt.Printf("%d operations and %d faults in %s.\n", s.history.length()-before, len(plan), time.Since(began).Round(time.Second))
	s.history.print(os.Stdout)
	return nil
}
