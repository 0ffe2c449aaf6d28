package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A guard is a piece of the product that keeps a promise. Taking it out shows that the suite can fail.
type guard struct {
	name string
	// file is built with each key of edits replaced by its value.
	file  string
	edits map[string]string
	// faults are the only kinds in its run. There are none if races or a probe show its loss.
	faults []*faultKind
	breaks promise
}

var guards = []*guard{{
	name: "commit-doubt", file: "internal/db/tx.go",
	edits:  map[string]string{`return fmt.Errorf("%w: %w", ErrCommitUnknown, err)`: `_ = fmt.Sprint(); return nil`},
	faults: []*faultKind{cutBeforeCommit}, breaks: "every acknowledged write is there once, as it was acknowledged",
}, {
	name: "key-record", file: "internal/mutation/keys.go",
	edits:  map[string]string{`insertRecords.Queue(tx.Tx, records...)`: `if batch[0].origin.Mutation != "addCartLines" { insertRecords.Queue(tx.Tx, records...) }`},
	faults: []*faultKind{cutAfterCommit, killServer}, breaks: "each cart holds the units that were acknowledged",
}, {
	name: "stock-lock", file: "repo/shelf.go",
	edits:  map[string]string{"\t\ts.lockUnchanged(tx)\n": "", "\t\ttx.Lock(variantRows, ids...)\n": ""},
	breaks: stockIsLinearizable,
}, {
	name: "version-check", file: "repo/locks.go",
	edits:  map[string]string{`.Where("version = ?", expected)`: ""},
	breaks: remarksLinearizable,
}, {
	name: "publish-retry", file: "repo/events.go",
	edits:  map[string]string{"return publisher.Publish(ctx, events)": "_ = publisher.Publish(ctx, events); return nil"},
	faults: []*faultKind{stopNATS}, breaks: natsHasEveryEvent,
}, {
	name: "overdue-transactions", file: "workers/workers.go",
	edits:  map[string]string{"c.loop(shop.EndOverdueTransactions)": ""},
	breaks: frozenServerLetsGo,
}, {
	name: "redis-breaker", file: "internal/redisconn/redisconn.go",
	edits:  map[string]string{"c.AddHook(breaker{c})": ""},
	breaks: frozenRedisIsSkipped,
}}

func guardNames() string {
	names := make([]string, len(guards))
	for i, g := range guards {
		names[i] = g.name
	}
	return strings.Join(names, ",")
}

// findGuards takes names with commas between, or "all".
func findGuards(names string) (found []*guard, _ error) {
	if names == "all" {
		return guards, nil
	}
	for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == ',' }) {
		i := slices.IndexFunc(guards, func(g *guard) bool { return g.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no guard %q: -without takes all, or some of %s", name, guardNames())
		}
		found = append(found, guards[i])
	}
	return found, nil
}

// remove returns the guard's file, under the repository's root, without the guard.
func (g *guard) remove(root string) ([]byte, error) {
	source, err := os.ReadFile(filepath.Join(root, g.file))
	if err != nil {
		return nil, err
	}
	text := string(source)
	for old, edited := range g.edits {
		if count := strings.Count(text, old); count != 1 {
			return nil, fmt.Errorf("the guard %s expects %q once in %s, which has it %d times", g.name, old, g.file, count)
		}
		text = strings.Replace(text, old, edited, 1)
	}
	return []byte(text), nil
}

// build compiles the server into dir. A guard is taken out by an overlay, so the source tree never holds the weakened code.
func build(ctx context.Context, dir string, without *guard) (binary string, _ error) {
	binary = filepath.Join(dir, "oncecart")
	args := []string{"build", "-o", binary}
	if without != nil {
		source, err := without.remove(".")
		if err != nil {
			return "", err
		}
		weakened, overlay := filepath.Join(dir, "weakened.go"), filepath.Join(dir, "overlay.json")
		replacements, _ := json.Marshal(object{"Replace": object{without.file: weakened}})
		for path, content := range map[string][]byte{weakened: source, overlay: replacements} {
			if err := os.WriteFile(path, content, 0o600); err != nil {
				return "", err
			}
		}
		args = append(args, "-overlay", overlay)
	}
	if output, err := exec.CommandContext(ctx, "go", append(args, "oncecart")...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the server: %w\n%s", err, output)
	}
	return binary, nil
}
