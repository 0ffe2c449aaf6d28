package models

import (
	"slices"
	"strconv"
	"strings"
)

const (
	maxSearch     = 200
	maxFilterTags = 20
	tagSeparator  = "\x00" // no argument can contain it
)

// Availability is a filter on stock.
type Availability int

// The filters on stock.
const (
	AnyStock Availability = iota
	InStock
	SoldOut
)

// Listing asks for a page of products. It is comparable, so that equal requests can share an answer.
type Listing struct {
	Page   Page
	Sort   ProductSort
	Search string
	// Collection is a handle. Like the other texts, it is empty for any.
	Collection, Vendor, ProductType string
	Status                          ProductStatus
	MinPrice, MaxPrice              Money
	Availability                    Availability
	// ForStaff lets Collection name one that is not active.
	ForStaff bool
	tags     string
}

// ListingArguments are those of a field that lists products.
type ListingArguments struct {
	First         *int32
	After, Search *string
	Sort          *ProductSort
	Filter        *ProductFilter
}

// Listing checks the arguments and fills in the defaults. collection is the handle of the field's parent, if it has one.
func (a ListingArguments) Listing(collection string, currency Currency) (Listing, error) {
	var faults Refusal
	c, filter := NewChecker(currency, &faults), Or(a.Filter, ProductFilter{})
	c.Text("search", a.Search, maxSearch)
	if a.Filter != nil {
		filter.check(c.In("filter"), collection != "")
	}
	if faults != nil {
		return Listing{}, faults
	}
	l := Listing{
		Search: Tidy(Or(a.Search, "")), Collection: NormalHandle(Or(filter.Collection, collection)), Status: Or(filter.Status, ""),
		Vendor: Tidy(Or(filter.Vendor, "")), ProductType: Tidy(Or(filter.ProductType, "")), tags: strings.Join(filter.Tags, tagSeparator),
		MinPrice: Or(currency.OptionalMoney(filter.MinPrice), 0), MaxPrice: Or(currency.OptionalMoney(filter.MaxPrice), MaxMoney),
	}
	if filter.Available != nil {
		if l.Availability = SoldOut; *filter.Available {
			l.Availability = InStock
		}
	}
	l.Sort = l.sortOr(Or(a.Sort, ""))
	var err error
	if l.Page, err = ParsePage(string(l.Sort), a.First, a.After); err == nil && l.Page.After.ID != 0 && l.Sort != ProductSortTitle {
		if _, err := strconv.ParseInt(l.Page.After.Key, 10, 64); err != nil {
			return l, badCursor()
		}
	}
	return l, err
}

// sortOr is the wanted sort if it applies, and otherwise the default.
func (l Listing) sortOr(wanted ProductSort) ProductSort {
	switch {
	case wanted != "" && wanted != ProductSortRelevance && (wanted != ProductSortManual || l.Collection != ""):
		return wanted
	case l.Search != "":
		return ProductSortRelevance
	case l.Collection != "":
		return ProductSortManual
	default:
		return ProductSortNewest
	}
}

// Connection is the page of the products at these places. It passes over one that has been withdrawn since they were found.
func (l Listing) Connection(places []Cursor, products map[int64]*Product) *ProductConnection {
	nodes := make([]*Product, 0, len(places))
	for _, place := range places[:min(len(places), l.Page.Size)] {
		if product := products[place.ID]; product != nil {
			nodes = append(nodes, product)
		}
	}
	return ConnectionOf(l.Page, nodes, len(places) > l.Page.Size, func(product *Product) Cursor {
		return places[slices.IndexFunc(places, func(place Cursor) bool { return place.ID == product.ID })]
	})
}

// Tags are those that a product must all have.
func (l Listing) Tags() (tags []string) {
	for tag := range strings.SplitSeq(l.tags, tagSeparator) {
		if tag = Tidy(tag); tag != "" {
			tags = append(tags, tag)
		}
	}
	return tags
}

func (f ProductFilter) check(c Checker, withinCollection bool) {
	if withinCollection && f.Collection != nil {
		c.Fail("collection", "must not be given within a collection")
	}
	c.Text("collection", f.Collection, MaxName)
	c.Text("vendor", f.Vendor, MaxName)
	c.Text("productType", f.ProductType, MaxName)
	c.Money("minPrice", f.MinPrice)
	c.Money("maxPrice", f.MaxPrice)
	if c.Count("tags", len(f.Tags), 0, maxFilterTags) {
		for _, tag := range f.Tags {
			c.Text("tags", &tag, MaxName)
		}
	}
}
