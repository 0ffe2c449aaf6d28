package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
)

// yardstickRuns is more than one because a yardstick can come out low, which would flatter us. The best run counts.
const yardstickRuns = 3

// rates holds each yardstick's best rate per second, by a name such as "textbook hot".
type rates map[string]float64

func measureYardsticks(ctx context.Context, shop *shop, opts options) (rates, error) {
	type script struct {
		runs    int
		command []string
	}
	var scripts []script
	if opts.yardsticks {
		scripts = append(scripts, script{yardstickRuns, []string{"bench/yardsticks/run", shop.databases.DatabaseURL}})
	}
	if opts.vendure {
		scripts = append(scripts, script{opts.vendureRuns, []string{"bench/yardsticks/vendure/run", shop.databases.DatabaseURL, "bin/vendure"}})
	}

	best := rates{}
	for _, script := range scripts {
		for run := range script.runs {
			log.Printf("Running %s, %d of %d", script.command[0], run+1, script.runs)
			cmd := exec.CommandContext(ctx, script.command[0], script.command[1:]...)
			cmd.Env = append(os.Environ(), "PATH="+shop.databases.PostgresBinDir+":"+os.Getenv("PATH"))
			cmd.Stderr = os.Stderr
			output, err := cmd.Output()
			if err == nil {
				err = best.keepBest(string(output))
			}
			if err == nil {
				// Whatever runs next should not pay for flushing this run's writes.
				_, err = shop.db.Exec(ctx, "CHECKPOINT")
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", script.command[0], err)
			}
		}
	}
	return best, nil
}

// keepBest reads lines such as "textbook hot 1240".
func (r rates) keepBest(output string) error {
	for line := range strings.Lines(output) {
		var system, workload string
		var rate float64
		if _, err := fmt.Sscan(line, &system, &workload, &rate); err != nil {
			return fmt.Errorf("no rate in %q: %w", line, err)
		}
		name := system + " " + workload
		r[name] = max(r[name], rate)
	}
	return nil
}
