package repo

import (
	"cmp"

	"github.com/uptrace/bun"

	"oncecart/internal/db"
	"oncecart/internal/search"
	"oncecart/models"
)

// The keys by which a search is sorted for relevance, highest first.
const (
	titleMatch = "1"
	otherMatch = "0"
)

// sortColumns are what each sort orders by before the id. Its index serves a cursor at any depth.
var sortColumns = map[models.ProductSort]bun.Safe{
	models.ProductSortTitle:     "title_key",
	models.ProductSortPriceAsc:  "min_price",
	models.ProductSortPriceDesc: "min_price",
	models.ProductSortManual:    "position",
}

// listingQuery builds the query for the id and sort key of a listing's products.
type listingQuery struct {
	from *db.DB
	models.Listing
	// collectionID is 0 if the caller can see no collection with the listing's handle.
	collectionID int64
	// tsquery is what the products must match, and rank is their key under a sort by id alone.
	tsquery, rank string
}

func (l listingQuery) page(known map[string]search.Known) *bun.SelectQuery {
	if l.Search == "" {
		return l.matching("", otherMatch)
	}
	typed := search.Parse(l.Search)
	if len(typed) == 0 {
		return l.from.NewSelect().ColumnExpr("0 AS id, 0 AS key").Where("false")
	}
	matches := typed.Compile(known)
	switch {
	case l.Sort != models.ProductSortRelevance:
		return l.matching(matches.All, otherMatch)
	case l.Page.After.Key == otherMatch:
		return l.matching(matches.Others, otherMatch)
	default:
		titles := l.matching(matches.Titles, titleMatch)
		l.Page.After = models.Cursor{}
		return allOf(l.from, titles, l.matching(matches.Others, otherMatch)).Limit(l.Page.Limit())
	}
}

// matching selects a page of the products that match a tsquery.
func (l listingQuery) matching(tsquery, rank string) *bun.SelectQuery {
	l.tsquery, l.rank = tsquery, rank
	if l.Availability == models.AnyStock {
		return l.walked()
	}
	wanted := l.Availability == models.InStock
	return l.sorted(allOf(l.from,
		l.walked(bun.SafeQuery("in_stock = ? AND id NOT IN ("+doubtfulProducts+")", wanted)),
		l.among(doubtfulProducts).Where(productAvailable+" = ?", wanted),
	))
}

// products selects those after the cursor that meet the conditions, in no order.
func (l listingQuery) products(table condition, conditions []condition) *bun.SelectQuery {
	query, after := l.from.NewSelect().TableExpr("? AS product", table).Where("?", and(conditions)), l.Page.After
	key := cmp.Or(sortColumns[l.Sort], bun.Safe(l.rank))
	switch {
	case after.ID == 0:
	case !l.keyed():
		query.Where("id < ? AND -id > ?", after.ID, -after.ID) // for either index
	case l.rising():
		query.Where("(?, id) > (?, ?)", key, after.Key, after.ID)
	default:
		query.Where("(?, id) < (?, ?)", key, after.Key, after.ID)
	}
	return query.ColumnExpr("id, ? AS key", key)
}

func (l listingQuery) keyed() bool { return sortColumns[l.Sort] != "" }

func (l listingQuery) rising() bool {
	return l.Sort == models.ProductSortTitle || l.Sort == models.ProductSortPriceAsc || l.Sort == models.ProductSortManual
}

func (l listingQuery) order() bun.Safe {
	switch {
	case !l.keyed():
		return "id DESC"
	case l.rising():
		return "key, id"
	default:
		return "key DESC, id DESC"
	}
}

func (l listingQuery) sorted(query *bun.SelectQuery) *bun.SelectQuery {
	return query.OrderExpr("?", l.order()).Limit(l.Page.Limit())
}
