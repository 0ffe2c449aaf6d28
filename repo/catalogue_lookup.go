package repo

import (
	"context"

	"oncecart/internal/db"
	"oncecart/internal/freshcache"
	"oncecart/internal/live"
	"oncecart/models"
)

// A fetcher leaves out the keys that have no value.
type fetcher[K comparable, V any] func(context.Context, *db.DB, []K) (map[K]V, error)

// lookup reads values by key: from the primary for staff and subscriptions, and through a cache for shoppers.
type lookup[K comparable, V any] struct {
	primary *db.DB
	fetch   fetcher[K, V]
	cache   *freshcache.Cache[K, V]
}

func newLookup[K comparable, V any](s *Shop, fetch fetcher[K, V], source freshcache.Source[K, V]) lookup[K, V] {
	source.Load = func(ctx context.Context, keys []K) (map[K]V, error) { return fetch(ctx, s.catalogueDB(), keys) }
	return lookup[K, V]{primary: s.db, fetch: fetch, cache: freshcache.New(source)}
}

// newGatheredLookup is newLookup for quick fetches. Shoppers who each miss one key at the same time share a fetch,
// as all who watch a product do each time that it sells.
func newGatheredLookup[K, V comparable](s *Shop, fetch fetcher[K, V], source freshcache.Source[K, V]) lookup[K, V] {
	gatherer := db.NewGatherer(func(ctx context.Context, keys []K) (map[K]V, error) { return fetch(ctx, s.catalogueDB(), keys) })
	source.Load = func(ctx context.Context, keys []K) (map[K]V, error) {
		if len(keys) > 1 {
			return fetch(ctx, s.catalogueDB(), keys)
		}
		value, err := gatherer.Get(ctx, keys[0])
		if value == *new(V) {
			return nil, err
		}
		return map[K]V{keys[0]: value}, err
	}
	return lookup[K, V]{primary: s.db, fetch: fetch, cache: freshcache.New(source)}
}

// get returns a value for each key, in order, with the zero value for none.
func (l lookup[K, V]) get(ctx context.Context, caller models.Caller, keys ...K) ([]V, error) {
	if !caller.IsStaff() && !live.Underway(ctx) || len(keys) == 0 {
		return l.cache.Get(ctx, keys...)
	}
	found, err := l.fetch(ctx, l.primary, keys)
	values := make([]V, len(keys))
	for i, key := range keys {
		values[i] = found[key]
	}
	return values, err
}
