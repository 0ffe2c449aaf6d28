package repo

import (
	"oncecart/internal/db"
	"oncecart/internal/freshcache"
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
	replica *db.Replica // nil if there is none

	productsByID    lookup[int64, *models.Product]
	handleProducts  lookup[string, int64]
	variantProducts lookup[int64, int64]
	listings        lookup[models.Listing, []models.Cursor]

	// What this server has committed, so that its own changes show at once.
	productChanges, variantChanges freshcache.Changes
	anyEdit, anyStockEvent         freshcache.Change
}

func (s *Shop) openCatalogue() error {
	s.productsByID = newGatheredLookup(s, fetchProducts, freshcache.Source[int64, *models.Product]{
		Changed: s.productChanged, Bytes: productBytes, MaxBytes: productCacheBytes, RefreshBatch: 500,
	})
	s.handleProducts = newGatheredLookup(s, fetchProductsOfHandles, freshcache.Source[string, int64]{
		Changed: func(_ string, id int64, loaded freshcache.Moment) bool { return s.productChanges.Of(id).Since(loaded) },
		Bytes:   func(string, int64) int { return 256 }, MaxBytes: idCacheBytes, RefreshBatch: 2000,
	})
	s.variantProducts = newGatheredLookup(s, fetchProductsOfVariants, freshcache.Source[int64, int64]{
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
	return s.catalogueDB()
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
