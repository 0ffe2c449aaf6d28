package main

import (
	"context"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"time"
)

const (
	largeCustomers = 100_000
	largeOrders    = 2_000_000
)

// measureLargeShop times every operation, grows the shop, and times them again.
func measureLargeShop(ctx context.Context, s *shop, counted time.Duration) (result, error) {
	spread := workload{prepare: ordersOver(productCount)}
	small, err := spread.measure(ctx, s, counted, false)
	if err != nil {
		return result{}, err
	}
	before, err := survey(ctx, "")
	if err != nil {
		return result{}, err
	}
	if err := s.grow(ctx); err != nil {
		return result{}, err
	}
	large, err := spread.measure(ctx, s, counted, false)
	if err == nil {
		err = s.verify(ctx)
	}
	if err != nil {
		return result{}, err
	}
	large.ownYardstick = small.perSecond
	return large, s.surveyCopy(ctx, before)
}

// grow fills the shop through its own commands and API, but for the customers. One order in four is paid.
func (s *shop) grow(ctx context.Context) error {
	log.Printf("Growing to %d products, %d customers and %d orders", largeCatalogue, largeCustomers, largeOrders)
	products := s.command(ctx, "import", "-")
	products.Stdin = productFile("item", largeCatalogue)
	if output, err := products.CombinedOutput(); err != nil {
		return fmt.Errorf("import: %w: %s", err, output)
	}
	_, err := s.db.Exec(ctx, `INSERT INTO customers (email, password_hash, first_name, last_name)
		SELECT md5(n::text) || '@example.test', '', left(md5('first' || n), 8), left(md5('last' || n), 8) FROM generate_series(1, $1::int) AS n`, largeCustomers)
	if err != nil {
		return err
	}
	unpaid, _ := ordersOver(productCount)(ctx, s) // neither can fail
	paid, _ := paidOrdersOver(productCount)(ctx, s)
	_, err = s.whileServing(ctx, func() (err error) {
		for s.acknowledgedOrders.Load() < largeOrders && err == nil {
			_, err = drive(ctx, s.addr, s.customerTokens, 10*time.Second, func(c *client) error {
				if s.acknowledgedOrders.Load()%4 == 0 {
					return paid(c)
				}
				return unpaid(c)
			})
		}
		return err
	})
	if err == nil { // a shop takes months to grow so large, which is time enough for these
		_, err = s.db.Exec(ctx, "VACUUM ANALYZE")
	}
	if err == nil {
		_, err = s.db.Exec(ctx, "CHECKPOINT")
	}
	return err
}

// surveyCopy works on a copy, since the survey leaves behind orders and terms of its own.
func (s *shop) surveyCopy(ctx context.Context, small map[string]float64) error {
	original := s.db.Config().Database
	other, err := s.inNewDatabase(ctx, "large_copy", "STRATEGY FILE_COPY TEMPLATE "+original)
	if err != nil {
		return err
	}
	defer other.db.Close(ctx)
	large, err := survey(ctx, other.databases.DatabaseURL)
	rows := []string{"", "operation\tsmall shop ms\tlarge shop ms\tratio"}
	for _, name := range slices.Sorted(maps.Keys(large)) {
		rows = append(rows, fmt.Sprintf("%s\t%.2f\t%.2f\t%.2f", name, small[name], large[name], large[name]/small[name]))
	}
	fmt.Print(table(rows))
	return err
}

var surveyLine = regexp.MustCompile(`(?m)^BenchmarkOperations/(\S+?)(?:-\d+)?\s.*\s([\d.]+) median-ms`)

// survey is each operation's median time for a lone client, from the tests that have an example of each. With
// no database it makes a small shop.
func survey(ctx context.Context, databaseURL string) (map[string]float64, error) {
	command := exec.CommandContext(ctx, "go", "test", "./e2e", "-run=^$", "-bench=Operations", "-benchtime=15x")
	command.Env = append(os.Environ(), "SURVEY_DATABASE_URL="+databaseURL)
	output, err := command.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("survey: %w: %s", err, output)
	}
	medians := map[string]float64{}
	for _, match := range surveyLine.FindAllStringSubmatch(string(output), -1) {
		medians[match[1]], _ = strconv.ParseFloat(match[2], 64) // the pattern has checked it
	}
	return medians, nil
}
