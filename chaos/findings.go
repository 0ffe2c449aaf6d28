package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
)

// A promise is something that the suite checks. Those that SQL checks are stated in the first line of their file.
type promise string

const (
	answersAreExpected   promise = "every final answer is one that its request can have"
	repeatsAgree         promise = "a repeated request gets the first one's answer"
	serversStayUp        promise = "no server exits by itself"
	frozenServerLetsGo   promise = "a frozen server does not hold a hot row for long"
	frozenRedisIsSkipped promise = "a frozen Redis does not slow checkout once it is noticed"
	backlogsDrain        promise = "queued orders, expiries, payments and events catch up"
	stockIsLinearizable  promise = "stock histories are linearizable"
	remarksLinearizable  promise = "remark histories are linearizable"
	providerAgrees       promise = "the books and the payment provider agree on every payment and refund"
	natsHasEveryEvent    promise = "NATS has every event"
	hookHasEveryEvent    promise = "the webhook receiver has every event that it asked for"
	auditPasses          promise = "the audit passes"
)

const breachesShown = 5

// findings are the verdicts so far. Its zero value has none.
type findings struct {
	mu       sync.Mutex
	verdicts map[promise]verdict
}

type verdict struct {
	breaches int
	examples []string
}

// expect notes that a promise was checked, and the breach unless it held.
func (f *findings) expect(held bool, p promise, breach string, args ...any) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.verdicts == nil {
		f.verdicts = map[promise]verdict{}
	}
	v := f.verdicts[p]
	if !held {
		if v.breaches++; v.breaches <= breachesShown {
			v.examples = append(v.examples, fmt.Sprintf(breach, args...))
		}
	}
	f.verdicts[p] = v
}

func (f *findings) print(w io.Writer) {
	for _, p := range slices.Sorted(maps.Keys(f.verdicts)) {
		v := f.verdicts[p]
		if v.breaches == 0 {
			fmt.Fprintln(w, "ok     ", p)
			continue
		}
		fmt.Fprintf(w, "BROKEN  %s: %d found\n", p, v.breaches)
		for _, example := range v.examples {
			fmt.Fprintln(w, "         ", example)
		}
	}
}

// judge wants every promise kept or, if a guard was taken out, that guard's promise broken.
func (f *findings) judge(without *guard) error {
	if without != nil {
		if f.verdicts[without.breaks].breaches == 0 {
			return fmt.Errorf("without %q the suite still finds that %s", without.name, without.breaks)
		}
		return nil
	}
	for _, v := range f.verdicts {
		if v.breaches > 0 {
			return errors.New("the shop broke a promise")
		}
	}
	return nil
}
