package repo

import (
	"context"

	"oncecart/internal/db"
	"oncecart/internal/freshcache"
	"oncecart/internal/live"
	"oncecart/internal/mutation"
	"oncecart/models"
)

// Bounds on the memory of the caches.
const (
	productCacheBytes = 48 << 20
	listingCacheBytes = 8 << 20
	idCacheBytes      = 8 << 20
)

// catalogue is the part of a Shop that serves the catalogue.
type catalogue struct {
	// catalogueDB answers every read of the catalogue by a shopper, and nothing else.
	catalogueDB *db.DB

	productsByID    lookup[int64, *models.Product]
	handleProducts  lookup[string, int64]
	variantProducts lookup[int64, int64]
	listings        lookup[models.Listing, []models.Cursor]

	// What this server has committed, so that its own changes show at once.
	productChanges, variantChanges freshcache.Changes
	anyEdit, anyStockEvent         freshcache.Change
}

func (s *Shop) openCatalogue() error {
	s.catalogueDB = s.db
	s.productsByID = newLookup(s, fetchProducts, freshcache.Source[int64, *models.Product]{
		Changed: s.productChanged, Bytes: productBytes, MaxBytes: productCacheBytes, RefreshBatch: 500,
	})
	s.handleProducts = newLookup(s, fetchProductsOfHandles, freshcache.Source[string, int64]{
		Changed: func(_ string, id int64, loaded freshcache.Moment) bool { return s.productChanges.Of(id).Since(loaded) },
		Bytes:   func(string, int64) int { return 256 }, MaxBytes: idCacheBytes, RefreshBatch: 2000,
	})
	s.variantProducts = newLookup(s, fetchProductsOfVariants, freshcache.Source[int64, int64]{
		Changed: func(int64, int64, freshcache.Moment) bool { return false },
		Bytes:   func(int64, int64) int { return 128 }, MaxBytes: idCacheBytes, RefreshBatch: 2000,
	})
	s.listings = newLookup(s, fetchListings, freshcache.Source[models.Listing, []models.Cursor]{
		Changed: s.listingChanged, Bytes: listingBytes, MaxBytes: listingCacheBytes, RefreshBatch: 20,
	})
	s.Runner.OnCommit(s.noteCatalogueChanges)
	return nil
}

// catalogueOf is the database from which the caller reads the catalogue.
func (s *Shop) catalogueOf(caller models.Caller) *db.DB {
	if caller.IsStaff() {
		return s.db
	}
	return s.catalogueDB
}

func (c *catalogue) noteCatalogueChanges(change mutation.Change) {
	now := freshcache.Now()
	for _, event := range change.Events {
		for _, id := range event.Sold {
			c.variantChanges.Of(id).Note(now)
		}
		switch kind, _ := event.Subject.Split(); kind {
		case models.KindVariant:
			c.variantChanges.Of(kind.Row(event.Subject)).Note(now)
			c.anyStockEvent.Note(now)
		case models.KindProduct:
			c.productChanges.Of(kind.Row(event.Subject)).Note(now)
			c.anyEdit.Note(now)
		case models.KindCollection:
			c.anyEdit.Note(now)
		}
	}
}

func (c *catalogue) productChanged(id int64, product *models.Product, loaded freshcache.Moment) bool {
	for _, variant := range product.AllVariants {
		if c.variantChanges.Of(variant.ID).Since(loaded) {
			return true
		}
	}
	return c.productChanges.Of(id).Since(loaded)
}

func (c *catalogue) listingChanged(listing models.Listing, _ []models.Cursor, loaded freshcache.Moment) bool {
	return c.anyEdit.Since(loaded) || listing.Availability != models.AnyStock && c.anyStockEvent.Since(loaded)
}

func productBytes(_ int64, p *models.Product) int {
	return 640 + len(p.Description) + len(p.DescriptionHTML) + 384*len(p.AllVariants) + 192*len(p.Images) + 32*len(p.Tags)
}

func listingBytes(listing models.Listing, found []models.Cursor) int {
	return 512 + len(listing.Search) + len(listing.Page.After.Key) + 256*len(listing.Tags()) + 64*len(found)
}

// lookup reads values by key: from the primary for staff and subscriptions, and through a cache for shoppers.
type lookup[K comparable, V any] struct {
	primary *db.DB
	fetch   func(context.Context, *db.DB, []K) (map[K]V, error)
	cache   *freshcache.Cache[K, V]
}

func newLookup[K comparable, V any](s *Shop, fetch func(context.Context, *db.DB, []K) (map[K]V, error), source freshcache.Source[K, V]) lookup[K, V] {
	source.Load = func(ctx context.Context, keys []K) (map[K]V, error) { return fetch(ctx, s.catalogueDB, keys) }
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

// pipelined runs the reads that queue adds in one round trip, with plans that find every row by an index.
func pipelined(ctx context.Context, from *db.DB, queue func(*db.Tx)) error {
	return from.Read(ctx, func(tx *db.Tx) error {
		queue(tx)
		return nil
	})
}
