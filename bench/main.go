// Bench drives the built server over HTTP and compares it with yardsticks measured on the same PostgreSQL.
// It runs from the repository's root, by `make bench`. A wrong answer or a failed audit fails it; a missed target
// is only reported.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"oncecart/internal/localdb/localdbtest"
)

type options struct {
	vendureRuns int
	binary      string
	workloads   string
	clients     int
	seconds     int
	yardsticks  bool
	vendure     bool
	profile     bool
}

func main() {
	var opts options
	flag.StringVar(&opts.binary, "binary", "bin/oncecart", "the server to measure")
	flag.StringVar(&opts.workloads, "workloads", namesOf(workloads), "the workloads to run, separated by commas; there are also "+namesOf(wideWorkloads))
	flag.IntVar(&opts.clients, "clients", 256, "signed-in clients, each with one request in flight")
	flag.IntVar(&opts.seconds, "seconds", 10, "seconds counted for each workload, after "+warmUp.String()+" of warm-up")
	flag.BoolVar(&opts.yardsticks, "yardsticks", true, "measure the textbook and ceiling yardsticks (90 s)")
	flag.BoolVar(&opts.vendure, "vendure", false, "measure Vendure (needs Node 24; about 12 minutes)")
	flag.IntVar(&opts.vendureRuns, "vendure-runs", yardstickRuns, "how often to measure Vendure; its best run counts")
	flag.BoolVar(&opts.profile, "profile", false, "after each workload, print CPU time by process and the costliest SQL")
	flag.Parse()
	log.SetFlags(0)
	// The generator shares the cores with what it measures. On one thread it wastes none on waking idle ones.
	runtime.GOMAXPROCS(1)

	if err := run(opts); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(opts options) error {
	ctx, stopSignals := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stopSignals()
	if opts.clients < 1 || opts.seconds < 1 || opts.vendureRuns < 1 || flag.NArg() > 0 {
		return errors.New("there are no arguments but flags; -clients, -seconds and -vendure-runs must be at least 1")
	}
	chosen, err := chooseWorkloads(opts.workloads)
	if err != nil {
		return err
	}
	databases, stopDatabases, err := localdbtest.Start()
	if err != nil {
		return err
	}
	defer stopDatabases()
	shop, err := openShop(ctx, opts.binary, databases)
	if err != nil {
		return err
	}
	defer shop.db.Close(ctx)

	// Seeding comes first, so that a broken server fails before minutes go to the yardsticks.
	log.Printf("Seeding %d products and %d customers", productCount, opts.clients)
	if _, err := shop.whileServing(ctx, func() error { return shop.seed(ctx, opts.clients) }); err != nil {
		return fmt.Errorf("seed: %w", err)
	}
	yardsticks, err := measureYardsticks(ctx, shop, opts)
	if err != nil {
		return err
	}
	var results []result
	for _, workload := range chosen {
		log.Printf("Running %s", workload.name)
		result, err := workload.measure(ctx, shop, time.Duration(opts.seconds)*time.Second, opts.profile)
		if err != nil {
			return fmt.Errorf("%s: %w", workload.name, err)
		}
		results = append(results, result)
	}
	fmt.Print(report(results, yardsticks))
	return shop.verify(ctx)
}
