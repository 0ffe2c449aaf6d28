// Package freshcache keeps values for under a second. It needs no word from other servers, so nothing can leave it stale.
//
// A value that is still being read late in its life is reloaded in the background, in one batch with the others,
// so that the readers of popular values never wait.
package freshcache

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"
)

// Ages count from just before a value was loaded.
const (
	maxAge     = 900 * time.Millisecond
	refreshAge = 600 * time.Millisecond
	// gatherTime is how long the keys to refresh are collected. It leaves their load time to finish before maxAge.
	gatherTime = 100 * time.Millisecond
)

// Source says where a cache's values come from.
type Source[K comparable, V any] struct {
	// Load leaves out the keys that have no value. Their absence is not remembered.
	Load func(context.Context, []K) (map[K]V, error)
	// Changed reports whether this process is known to have changed a value since its load began.
	Changed func(K, V, Moment) bool
	// Bytes estimates the memory that an entry takes, for MaxBytes to bound.
	Bytes    func(K, V) int
	MaxBytes uint64
	// RefreshBatch is the most keys that the background loads at once.
	RefreshBatch int
}

// Cache is safe for concurrent use. Its values are shared, so readers must not change them.
type Cache[K comparable, V any] struct {
	source  Source[K, V]
	entries *otter.Cache[K, *entry[V]]

	mu  sync.Mutex
	due []K
}

type entry[V any] struct {
	value  V
	loaded Moment
	due    atomic.Bool
}

// New makes an empty cache.
func New[K comparable, V any](source Source[K, V]) *Cache[K, V] {
	return &Cache[K, V]{source: source, entries: otter.Must(&otter.Options[K, *entry[V]]{
		MaximumWeight: source.MaxBytes,
		Weigher:       func(key K, e *entry[V]) uint32 { return uint32(source.Bytes(key, e.value)) },
	})}
}

// Get returns a value for each key, in order, with the zero value for none. It loads at most once.
func (c *Cache[K, V]) Get(ctx context.Context, keys ...K) ([]V, error) {
	now, values := Now(), make([]V, len(keys))
	var missing []K
	var places []int
	for i, key := range keys {
		e, ok := c.entries.GetIfPresent(key)
		if !ok || now-e.loaded > maxAge || c.source.Changed(key, e.value, e.loaded) {
			missing, places = append(missing, key), append(places, i)
			continue
		}
		if values[i] = e.value; now-e.loaded > refreshAge && e.due.CompareAndSwap(false, true) {
			c.refreshSoon(key)
		}
	}
	if len(missing) == 0 {
		return values, nil
	}
	loaded, err := c.load(ctx, missing)
	for _, i := range places {
		values[i] = loaded[keys[i]]
	}
	return values, err
}

// load may overwrite a newer entry with an older one, which is harmless: each is judged by its own age.
func (c *Cache[K, V]) load(ctx context.Context, keys []K) (map[K]V, error) {
	began := Now()
	values, err := c.source.Load(ctx, keys)
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		if value, ok := values[key]; ok {
			c.entries.Set(key, &entry[V]{value: value, loaded: began})
		} else {
			c.entries.Invalidate(key)
		}
	}
	return values, nil
}

func (c *Cache[K, V]) refreshSoon(key K) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.due = append(c.due, key); len(c.due) == 1 {
		time.AfterFunc(gatherTime, c.refresh)
	}
}

func (c *Cache[K, V]) refresh() {
	c.mu.Lock()
	due := c.due
	c.due = nil
	c.mu.Unlock()

	ctx, cancel := context.WithTimeout(context.Background(), maxAge)
	defer cancel()
	for keys := range slices.Chunk(due, c.source.RefreshBatch) {
		if _, err := c.load(ctx, keys); err != nil {
			return // the entries expire, and their next reader meets the error
		}
	}
}
