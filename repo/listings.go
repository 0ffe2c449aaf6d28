package repo

import (
	"context"
	"slices"

	"github.com/uptrace/bun"

	"oncecart/internal/db"
	"oncecart/internal/search"
	"oncecart/models"
)

const selectCollectionIDs = `SELECT handle, id FROM collections WHERE handle = ANY($1) AND (status = 'ACTIVE' OR $2)`

// Products is a page of the catalogue.
func (s *Shop) Products(ctx context.Context, caller models.Caller, listing models.Listing) (*models.ProductConnection, error) {
	pages, err := s.Listings(ctx, caller, []models.Listing{listing})
	if err != nil {
		return nil, err
	}
	return pages[0], nil
}

// Listings is a page for each listing, in as many statements as one takes.
func (s *Shop) Listings(ctx context.Context, caller models.Caller, listings []models.Listing) ([]*models.ProductConnection, error) {
	for i := range listings {
		listings[i].ForStaff = caller.IsStaff()
	}
	found, err := s.listings.get(ctx, caller, listings...)
	if err != nil {
		return nil, err
	}
	var ids []int64
	for i, listing := range listings {
		for _, place := range found[i][:min(len(found[i]), listing.Page.Size)] {
			ids = append(ids, place.ID)
		}
	}
	slices.Sort(ids)
	products, err := s.ProductsByID(ctx, caller, slices.Compact(ids))
	if err != nil {
		return nil, err
	}
	byID := make(map[int64]*models.Product, len(products))
	for _, product := range products {
		byID[product.ID] = product
	}
	pages := make([]*models.ProductConnection, len(listings))
	for i, listing := range listings {
		pages[i] = listing.Connection(found[i], byID)
	}
	return pages, nil
}

// fetchListings finds the place of each product that a listing shows, and of the one after them.
func fetchListings(ctx context.Context, from *db.DB, listings []models.Listing) (map[models.Listing][]models.Cursor, error) {
	known, collectionIDs, err := resolveListings(ctx, from, listings)
	if err != nil {
		return nil, err
	}
	found := make(map[models.Listing][]models.Cursor, len(listings))
	queries := make([]*bun.SelectQuery, len(listings))
	for i, listing := range listings {
		found[listing] = nil
		queries[i] = from.NewSelect().ColumnExpr("? AS listing, row_number() OVER () AS place, id, key::text", i).
			TableExpr("(?) AS page", listingQuery{from: from, Listing: listing, collectionID: collectionIDs[listing.Collection]}.page(known))
	}
	var rows []struct {
		Listing int
		models.Cursor
	}
	if err := allOf(from, queries...).Order("listing", "place").Scan(ctx, &rows); err != nil {
		return nil, err
	}
	for _, row := range rows {
		found[listings[row.Listing]] = append(found[listings[row.Listing]], row.Cursor)
	}
	return found, nil
}

// resolveListings looks up the words and collections that listings name, so that the planner sees the values. The listings
// are all for staff, or all for shoppers.
func resolveListings(ctx context.Context, from *db.DB, listings []models.Listing) (known map[string]search.Known, collectionIDs map[string]int64, err error) {
	var words, handles []string
	for _, listing := range listings {
		if words = append(words, search.Parse(listing.Search).Words()...); listing.Collection != "" {
			handles = append(handles, listing.Collection)
		}
	}
	if len(words)+len(handles) == 0 {
		return nil, nil, nil
	}
	err = pipelined(ctx, from, func(tx *db.Tx) {
		if len(words) > 0 {
			known = readKnownWords(tx, words)
		}
		if len(handles) > 0 {
			collectionIDs = readPairs[string, int64](tx, selectCollectionIDs, handles, listings[0].ForStaff)
		}
	})
	return known, collectionIDs, err
}

// allOf selects the rows of each query in turn. Under a limit, one runs only if those before it fall short.
func allOf(from *db.DB, queries ...*bun.SelectQuery) *bun.SelectQuery {
	for _, query := range queries[1:] {
		queries[0].UnionAll(query)
	}
	return from.NewSelect().ColumnExpr("*").TableExpr("(?) AS parts", queries[0])
}
