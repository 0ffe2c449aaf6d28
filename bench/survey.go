package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"math"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// surveyKinds are the benchmarks of e2e, whose tests have an example of every operation.
var surveyKinds = []struct {
	benchmark string
	calls     int
	// allowed is how many times as long an operation may take with ten times the data.
	allowed float64
}{{"Bulk", 1, 12}, {"Operations", 15, 2}}

var surveyLine = regexp.MustCompile(`(?m)^Benchmark\w+/(\S+?)(?:-\d+)?\s.*\s([\d.]+) median-ms`)

// A survey is each operation's time for a lone client, by name.
type survey map[string]timing

type timing struct{ medianMS, allowed float64 }

// survey works on a copy of the shop, since it leaves behind orders and terms of its own. With an error it also returns
// whatever it did time.
func (s *shop) survey(ctx context.Context) (timed survey, err error) {
	log.Printf("Timing every operation with %d orders stored", s.acknowledgedOrders.Load())
	// This strategy ends in a checkpoint, so the survey does not share the disk with what came before it.
	copied, err := s.inNewDatabase(ctx, "surveyed", "STRATEGY FILE_COPY TEMPLATE "+s.db.Config().Database)
	if err != nil {
		return nil, err
	}
	timed = survey{}
	for _, kind := range surveyKinds {
		var output strings.Builder
		command := exec.CommandContext(ctx, "go", "test", "./e2e", "-v", "-vet=off", "-run=^$", "-bench=^Benchmark"+kind.benchmark+"$", fmt.Sprintf("-benchtime=%dx", kind.calls))
		command.Env = append(os.Environ(), "SURVEY_DATABASE_URL="+copied.databases.DatabaseURL)
		command.Stdout, command.Stderr = io.MultiWriter(&output, os.Stderr), os.Stderr
		if failure := command.Run(); failure != nil {
			err = errors.Join(err, fmt.Errorf("the survey, in Benchmark%s: %w", kind.benchmark, failure))
		}
		timed.read(output.String(), kind.allowed)
	}
	err = errors.Join(err, copied.db.Close(ctx))
	_, dropped := s.db.Exec(ctx, "DROP DATABASE surveyed")
	return timed, errors.Join(err, dropped)
}

func (s survey) read(output string, allowed float64) {
	for _, match := range surveyLine.FindAllStringSubmatch(output, -1) {
		median, _ := strconv.ParseFloat(match[2], 64) // the pattern has checked it
		s[match[1]] = timing{median, allowed}
	}
}

// compare lays out the three surveys, with the operation that is furthest over its allowance first. over counts those
// that are over it, or that lack a time.
func compare(small, tenth, full survey) (_ string, over int) {
	ratio := func(name string) float64 {
		if tenth[name].medianMS == 0 || full[name].medianMS == 0 {
			return math.Inf(1)
		}
		return full[name].medianMS / tenth[name].medianMS
	}
	share := func(name string) float64 { return ratio(name) / small[name].allowed }
	names := slices.SortedFunc(maps.Keys(small), func(a, b string) int { return cmp.Or(cmp.Compare(share(b), share(a)), cmp.Compare(a, b)) })

	rows := []string{"", "operation\tsmall ms\ttenth ms\tfull ms\tfull/tenth\tallowed\tverdict"}
	for _, name := range names {
		verdict := ""
		if share(name) > 1 {
			over++
			if verdict = "OVER"; math.IsInf(ratio(name), 1) {
				verdict = "NOT TIMED"
			}
		}
		rows = append(rows, fmt.Sprintf("%s\t%.2f\t%.2f\t%.2f\t%.2f\t%g\t%s",
			name, small[name].medianMS, tenth[name].medianMS, full[name].medianMS, ratio(name), small[name].allowed, verdict))
	}
	return table(rows), over
}
