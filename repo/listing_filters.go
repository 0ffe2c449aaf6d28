package repo

import (
	"slices"
	"strings"

	"github.com/uptrace/bun"

	"oncecart/internal/search"
	"oncecart/models"
)

// A productList is the catalogue, or a part of it that also has an index for each sort.
type productList struct {
	// table has the columns of products that listings sort by, with id, status and in_stock.
	table condition
	terms bun.Safe
	whole bool
	// facet is the one that all its products have, if any.
	facet string
}

var catalogueList = productList{table: bun.SafeQuery("products"), terms: "terms", whole: true}

// list is the one to walk: the listing's collection, or else one of its facets, or else the catalogue.
func (l listingQuery) list() productList {
	part := productList{terms: "(SELECT terms FROM products WHERE id = product.id)"}
	switch facets := l.facets(); {
	case l.Collection != "":
		part.table = bun.SafeQuery("(SELECT product_id AS id, * FROM collection_products WHERE collection_id = ?)", l.collectionID)
	case len(facets) > 0:
		part.facet = facets[0]
		part.table = bun.SafeQuery("(SELECT product_id AS id, * FROM facet_products WHERE facet = facet_of((tsvector_to_array(?::tsvector))[1]))", part.facet)
	default:
		return catalogueList
	}
	return part
}

// facets begin with the vendor, which as a rule has the fewest products.
func (l listingQuery) facets() (facets []string) {
	if l.Vendor != "" {
		facets = append(facets, search.Facet(vendorFacet, l.Vendor))
	}
	if l.ProductType != "" {
		facets = append(facets, search.Facet(typeFacet, l.ProductType))
	}
	for _, tag := range l.Tags() {
		facets = append(facets, search.Facet(tagFacet, tag))
	}
	return facets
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

// filters are all that a list's products must meet, but for their stock.
func (l listingQuery) filters(list productList) []condition {
	return append(slices.Concat(l.served(), l.unserved(list)), bun.SafeQuery("status IN (?)", bun.List(l.statuses())))
}

// served are the filters that cost a walk nothing.
func (l listingQuery) served() (conditions []condition) {
	if l.Status != "" && l.Status != models.ProductStatusActive && !l.ForStaff {
		conditions = append(conditions, bun.SafeQuery("false"))
	}
	if l.byPrice() {
		conditions = append(conditions, l.priced()...)
	}
	return conditions
}

// unserved are the filters that each product of a list has to be tried against.
func (l listingQuery) unserved(list productList) (conditions []condition) {
	if terms := l.terms(list); len(terms) > 0 {
		conditions = append(conditions, bun.SafeQuery("? @@ ?::tsquery", list.terms, strings.Join(terms, "&")))
	}
	if !l.byPrice() {
		conditions = append(conditions, l.priced()...)
	}
	return conditions
}

// terms are the tsqueries that a list's products have yet to match.
func (l listingQuery) terms(list productList) []string {
	return slices.DeleteFunc(append(l.facets(), l.tsquery), func(term string) bool { return term == "" || term == list.facet })
}

func (l listingQuery) byPrice() bool { return sortColumns[l.Sort] == "min_price" }

func (l listingQuery) priced() []condition {
	if l.MinPrice == 0 && l.MaxPrice == models.MaxMoney {
		return nil
	}
	return []condition{bun.SafeQuery("min_price BETWEEN ? AND ?", l.MinPrice, l.MaxPrice)}
}
