package db

import (
	"context"
	"fmt"
	"sync"
	"time"
)

const (
	maxGathered   = 500
	gatherTimeout = 5 * time.Second
)

// Gatherer does for reads by key what group commit does for writes: keys that are asked for while a fetch runs
// form the next one. A fetch starts after its keys were asked for, so no answer is stale. Callers that asked
// for the same key share the value, and must not change it.
type Gatherer[K comparable, V any] struct {
	fetch func(context.Context, []K) (map[K]V, error)

	mu       sync.Mutex
	waiting  []*gathering[K, V]
	draining bool
}

type gathering[K comparable, V any] struct {
	keys   []K
	values map[K]V
	err    error
	done   chan struct{}
}

// NewGatherer takes a fetch that leaves out the keys with no value.
func NewGatherer[K comparable, V any](fetch func(context.Context, []K) (map[K]V, error)) *Gatherer[K, V] {
	return &Gatherer[K, V]{fetch: fetch}
}

// Get is the key's value, or the zero value.
func (g *Gatherer[K, V]) Get(ctx context.Context, key K) (none V, _ error) {
	g.mu.Lock()
	if len(g.waiting) == 0 || len(g.waiting[len(g.waiting)-1].keys) == maxGathered {
		g.waiting = append(g.waiting, &gathering[K, V]{done: make(chan struct{})})
	}
	group := g.waiting[len(g.waiting)-1]
	group.keys = append(group.keys, key)
	if !g.draining {
		g.draining = true
		go g.drain()
	}
	g.mu.Unlock()

	select {
	case <-group.done:
		return group.values[key], group.err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

func (g *Gatherer[K, V]) drain() {
	for {
		g.mu.Lock()
		if g.draining = len(g.waiting) > 0; !g.draining {
			g.mu.Unlock()
			return
		}
		group := g.waiting[0]
		g.waiting = g.waiting[1:]
		g.mu.Unlock()
		g.run(group)
	}
}

func (g *Gatherer[K, V]) run(group *gathering[K, V]) {
	defer close(group.done)
	defer func() {
		if cause := recover(); cause != nil {
			group.err = fmt.Errorf("panic: %v", cause)
		}
	}()
	ctx, cancel := context.WithTimeout(context.Background(), gatherTimeout)
	defer cancel()
	group.values, group.err = g.fetch(ctx, group.keys)
}
