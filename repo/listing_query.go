package repo

import (
	"strings"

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
var sortColumns = map[models.ProductSort]string{
	models.ProductSortTitle:     "title_key",
	models.ProductSortPriceAsc:  "min_price",
	models.ProductSortPriceDesc: "min_price",
	models.ProductSortManual:    "position",
}

const anyVariantInStock = `EXISTS (SELECT FROM variants WHERE product_id = product.id AND NOT archived AND (NOT tracked OR backorder OR stock > 0)
	AND NOT EXISTS (SELECT FROM flash_sales WHERE variant_id = variants.id AND ends_at > now() AND starts_at <= now() AND sold = quantity) OFFSET 0)`

// listingQuery builds the query for the id and sort key of a listing's products. It is planned for its
// values, since whether to walk the sort's index or to gather the matches depends on how common they are.
type listingQuery struct {
	from *db.DB
	models.Listing
}

func (l listingQuery) page(known map[string]search.Known) *bun.SelectQuery {
	if l.Search == "" {
		return l.matching("", otherMatch, l.Page.After)
	}
	typed := search.Parse(l.Search)
	if len(typed) == 0 {
		return l.matching("", otherMatch, l.Page.After).Where("false")
	}
	matches := typed.Compile(known)
	switch {
	case l.Sort != models.ProductSortRelevance:
		return l.matching(matches.All, otherMatch, l.Page.After)
	case l.Page.After.Key == otherMatch:
		return l.matching(matches.Others, otherMatch, l.Page.After)
	default:
		return allOf(l.from, l.matching(matches.Titles, titleMatch, l.Page.After), l.matching(matches.Others, otherMatch, models.Cursor{})).
			Limit(l.Page.Limit())
	}
}

// matching selects a page of the products that match a tsquery. rank is their key under a sort by id alone.
func (l listingQuery) matching(tsquery, rank string, after models.Cursor) *bun.SelectQuery {
	direction, follows := bun.Safe("DESC"), bun.Safe("<")
	if l.Sort == models.ProductSortTitle || l.Sort == models.ProductSortPriceAsc || l.Sort == models.ProductSortManual {
		direction, follows = "ASC", ">"
	}
	order := func(query *bun.SelectQuery) *bun.SelectQuery {
		return query.OrderExpr("key ?0, id ?0", direction).Limit(l.Page.Limit())
	}
	id := bun.Safe("product.id")
	if l.Sort == models.ProductSortManual {
		id = "product_id" // the column that the collection's index has
	}

	var byStatus []*bun.SelectQuery
	for _, status := range l.statuses() {
		query := l.filtered(tsquery).Where("status = ?", status)
		if column, keyed := sortColumns[l.Sort]; keyed {
			if query.ColumnExpr("? AS id, ? AS key", id, bun.Safe(column)); after.ID != 0 {
				query.Where("(?, ?) ? (?, ?)", bun.Safe(column), id, follows, after.Key, after.ID)
			}
		} else if query.ColumnExpr("? AS id, ? AS key", id, bun.Safe(rank)); after.ID != 0 {
			query.Where("? ? ?", id, follows, after.ID)
		}
		byStatus = append(byStatus, order(query))
	}
	if len(byStatus) == 1 {
		return byStatus[0]
	}
	return order(allOf(l.from, byStatus...))
}

// statuses are read one by one, since the status leads each sort's index.
func (l listingQuery) statuses() []models.ProductStatus {
	if l.ForStaff {
		return models.AllProductStatus
	}
	return []models.ProductStatus{models.ProductStatusActive}
}

func (l listingQuery) filtered(tsquery string) *bun.SelectQuery {
	query := l.from.NewSelect().TableExpr("products AS product")
	if l.Status != "" {
		query.Where("status = ?", l.Status)
	}
	if terms := l.terms(tsquery); terms != "" {
		query.Where("terms @@ ?::tsquery", terms)
	}
	if l.Collection != "" {
		query.Join("JOIN collection_products ON product_id = product.id").
			Where("collection_id = (SELECT id FROM collections WHERE handle = ? AND (status = 'ACTIVE' OR ?))", l.Collection, l.ForStaff)
	}
	if l.MinPrice > 0 || l.MaxPrice < models.MaxMoney {
		query.Where("min_price BETWEEN ? AND ?", l.MinPrice, l.MaxPrice)
	}
	if l.Availability != models.AnyStock {
		query.Where(anyVariantInStock+" = ?", l.Availability == models.InStock)
	}
	return query
}

// terms adds the filters that the search index also serves.
func (l listingQuery) terms(tsquery string) string {
	var terms []string
	if tsquery != "" {
		terms = append(terms, tsquery)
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
