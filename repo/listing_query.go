package repo

import (
	"cmp"
	"slices"
	"strings"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/schema"

	"oncecart/internal/db"
	"oncecart/internal/search"
	"oncecart/models"
)

// The keys by which a search is sorted for relevance, highest first.
const (
	titleMatch = "1"
	otherMatch = "0"
)

// walkedPerPlace is how many products are tried, in sort order, for each place on a page. Matches that are too rare
// to fill it are few enough to gather by their own index and sort.
const walkedPerPlace = 40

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
	statuses := l.statuses()
	if len(statuses) > 1 && l.Availability == models.AnyStock && (!l.keyed() || l.Sort == models.ProductSortManual) {
		// The primary key and the collection's index have every status. Naming them all lets the others serve a filter.
		return l.walked(l.order(), bun.SafeQuery("status IN (?)", bun.List(statuses)))
	}
	order := l.order()
	if !l.keyed() {
		order = "-id"
	}
	var parts []*bun.SelectQuery
	for _, status := range statuses {
		parts = append(parts, l.walked(order, bun.SafeQuery("status = ?", status)))
	}
	if l.Availability != models.AnyStock {
		indexed, others := l.conditions()
		doubtful := bun.SafeQuery("status IN (?) AND id = ANY(ARRAY("+doubtfulProducts+"))", bun.List(statuses))
		parts = append(parts, l.gathered(slices.Concat(indexed, others, []condition{doubtful})).
			Where(productAvailable+" = ?", l.Availability == models.InStock))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return l.sorted(allOf(l.from, parts...))
}

func (l listingQuery) statuses() []models.ProductStatus {
	switch {
	case l.Status != "":
		return []models.ProductStatus{l.Status}
	case l.ForStaff:
		return models.AllProductStatus
	default:
		return []models.ProductStatus{models.ProductStatusActive}
	}
}

// walked follows an index for a bounded way, and gathers the rest only if that leaves the page short. The planner cannot be
// left to choose between the two: it takes a rare word, or common tags that never meet, for a reason to walk every product.
func (l listingQuery) walked(indexOrder bun.Safe, leading ...condition) *bun.SelectQuery {
	indexed, others := l.conditions()
	indexed = append(indexed, leading...)
	if l.Availability != models.AnyStock {
		settled := bun.SafeQuery("in_stock = ? AND id NOT IN ("+doubtfulProducts+")", l.Availability == models.InStock)
		if l.Sort == models.ProductSortManual {
			others = append(others, settled)
		} else {
			indexed = append(indexed, settled)
		}
	}
	walk := l.products(indexed).OrderExpr("?", indexOrder)
	if len(others) == 0 {
		return walk.Limit(l.Page.Limit())
	}
	reach := walkedPerPlace * l.Page.Limit()
	tried := l.from.NewSelect().ColumnExpr("id, key, ? AS matches", and(others)).
		TableExpr("(?) AS product", walk.ColumnExpr("terms, min_price, in_stock").Limit(reach))
	return allOf(l.from,
		l.from.NewSelect().ColumnExpr("id, key").Table("tried").Where("matches"),
		l.gathered(slices.Concat(indexed, others)).Where("(SELECT count(*) FROM tried) = ? AND id NOT IN (SELECT id FROM tried WHERE matches)", reach),
	).With("tried", tried).Limit(l.Page.Limit())
}

// gathered finds all the matches before it sorts them. OFFSET 0 hides the order from the planner.
func (l listingQuery) gathered(conditions []condition) *bun.SelectQuery {
	return l.sorted(l.from.NewSelect().ColumnExpr("id, key").TableExpr("(? OFFSET 0) AS product", l.products(conditions)))
}

// products selects those after the cursor that meet the conditions, in no order.
func (l listingQuery) products(conditions []condition) *bun.SelectQuery {
	query, after := l.from.NewSelect().TableExpr("products AS product").Where("?", and(conditions)), l.Page.After
	id := bun.Safe("id")
	if l.Sort == models.ProductSortManual {
		id = "product_id" // the column that the collection's index has
		query.Join("JOIN collection_products ON product_id = id")
	}
	key := cmp.Or(sortColumns[l.Sort], bun.Safe(l.rank))
	switch {
	case after.ID == 0:
	case !l.keyed():
		query.Where("id < ? AND -id > ?", after.ID, -after.ID) // for either index
	case l.rising():
		query.Where("(?, ?) > (?, ?)", key, id, after.Key, after.ID)
	default:
		query.Where("(?, ?) < (?, ?)", key, id, after.Key, after.ID)
	}
	return query.ColumnExpr("? AS id, ? AS key", id, key)
}

func (l listingQuery) keyed() bool { return sortColumns[l.Sort] != "" }

func (l listingQuery) rising() bool {
	return l.Sort == models.ProductSortTitle || l.Sort == models.ProductSortPriceAsc || l.Sort == models.ProductSortManual
}

func (l listingQuery) order() bun.Safe {
	if l.rising() {
		return "key, id"
	}
	return "key DESC, id DESC"
}

func (l listingQuery) sorted(query *bun.SelectQuery) *bun.SelectQuery {
	return query.OrderExpr("?", l.order()).Limit(l.Page.Limit())
}

type condition = schema.QueryWithArgs

func and(conditions []condition) condition {
	all := bun.SafeQuery("true")
	for _, next := range conditions {
		all = bun.SafeQuery("? AND ?", all, next)
	}
	return all
}

// conditions are the filters other than availability, parted by whether the sort's index can serve them.
func (l listingQuery) conditions() (indexed, others []condition) {
	if l.Status != "" && l.Status != models.ProductStatusActive && !l.ForStaff {
		indexed = append(indexed, bun.SafeQuery("false"))
	}
	if terms := l.terms(); terms != "" {
		others = append(others, bun.SafeQuery("terms @@ ?::tsquery", terms))
	}
	if l.MinPrice > 0 || l.MaxPrice < models.MaxMoney {
		if price := bun.SafeQuery("min_price BETWEEN ? AND ?", l.MinPrice, l.MaxPrice); sortColumns[l.Sort] == "min_price" {
			indexed = append(indexed, price)
		} else {
			others = append(others, price)
		}
	}
	if l.Sort == models.ProductSortManual {
		indexed = append(indexed, bun.SafeQuery("collection_id = ?", l.collectionID))
	} else if l.Collection != "" {
		others = append(others, bun.SafeQuery("EXISTS (SELECT FROM collection_products WHERE product_id = product.id AND collection_id = ?)", l.collectionID))
	}
	return indexed, others
}

// terms adds the filters that the search index also serves.
func (l listingQuery) terms() string {
	var terms []string
	if l.tsquery != "" {
		terms = append(terms, l.tsquery)
	}
	for _, tag := range l.Tags() {
		terms = append(terms, search.Facet(tagFacet, tag))
	}
	if l.Vendor != "" {
		terms = append(terms, search.Facet(vendorFacet, l.Vendor))
	}
	if l.ProductType != "" {
		terms = append(terms, search.Facet(typeFacet, l.ProductType))
	}
	return strings.Join(terms, "&")
}
