package repo

import (
	"slices"

	"github.com/uptrace/bun"
)

// fewMatches are quickly looked up in a collection, whatever its size.
const fewMatches = 500

// gathered selects the page without walking the list: it finds all the matches by an index of the filters.
func (l listingQuery) gathered(list productList, stock ...condition) *bun.SelectQuery {
	switch {
	case len(l.terms(list)) == 0: // which leaves a range of prices, and every list has an index for that
		return l.sortedMatches(list, stock...)
	case l.Collection == "":
		return l.sortedMatches(catalogueList, stock...)
	}
	// The planner overrates rare terms, and common ones that seldom meet. It would read a whole collection for them.
	matched := l.from.NewRaw("SELECT id FROM products WHERE ?", and(slices.Concat(stock, l.filters(catalogueList))))
	many := l.from.NewRaw("SELECT EXISTS (SELECT FROM matched OFFSET ?)", fewMatches)
	return allOf(l.from,
		allOf(l.from, l.among("TABLE matched")).Where("NOT (TABLE many)"),
		allOf(l.from, l.sortedMatches(l.ownRows(), stock...)).Where("(TABLE many)"),
	).WithQuery(bun.NewWithQuery("matched", matched).Materialized()).With("many", many)
}

// among selects the page from the few products whose ids a query gives.
func (l listingQuery) among(ids string) *bun.SelectQuery {
	return l.sortedMatches(l.ownRows(), bun.SafeQuery("id = ANY(ARRAY("+ids+"))"))
}

// sortedMatches finds all the matches in a list before it sorts them. OFFSET 0 hides the order from the planner.
func (l listingQuery) sortedMatches(list productList, conditions ...condition) *bun.SelectQuery {
	matches := l.products(list.table, slices.Concat(conditions, l.filters(list)))
	if !list.whole {
		matches.Where("in_stock IN (true, false)") // which its indexes have before the status
	}
	return l.sorted(l.from.NewSelect().ColumnExpr("id, key").TableExpr("(? OFFSET 0) AS product", matches))
}

// ownRows are the catalogue's, which are indexed by id and by terms, within the listing's collection if it has one.
func (l listingQuery) ownRows() productList {
	list := catalogueList
	if l.Collection != "" {
		list.table = bun.SafeQuery(`(SELECT products.*, position FROM products JOIN collection_products ON product_id = id AND collection_id = ?)`, l.collectionID)
	}
	return list
}
