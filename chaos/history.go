package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
)

// codeQueued is the outcome of a queued order whose client never asked what became of it.
const codeQueued = "QUEUED"

// entry is a write and its final answer, as the client saw them.
type entry struct {
	key, mutation, code string
	// object is the row that the answer named, and amount the units, cents or points that were asked for. 0 is none.
	object, amount int64
}

// history is what the clients saw. Its zero value is empty.
type history struct {
	mu      sync.Mutex
	entries []entry
	retries map[string]int
}

func (h *history) add(e entry) {
	h.mu.Lock()
	defer h.mu.Unlock()
	e.code = strings.Clone(e.code) // or it would keep its whole answer alive
	h.entries = append(h.entries, e)
}

func (h *history) length() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.entries)
}

func (h *history) countRetry(reason string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.retries == nil {
		h.retries = map[string]int{}
	}
	h.retries[reason]++
}

func (h *history) print(w io.Writer) {
	outcomes := map[string]map[string]int{}
	for _, e := range h.entries {
		if outcomes[e.mutation] == nil {
			outcomes[e.mutation] = map[string]int{}
		}
		outcomes[e.mutation][e.code]++
	}
	for _, mutation := range slices.Sorted(maps.Keys(outcomes)) {
		fmt.Fprintf(w, "  %-16s %s\n", mutation, listCounts(outcomes[mutation]))
	}
	fmt.Fprintf(w, "  %-16s %s\n", "retried after", listCounts(h.retries))
}

func listCounts(counts map[string]int) string {
	var list []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		list = append(list, fmt.Sprint(name, " ", counts[name]))
	}
	return strings.Join(list, ", ")
}
