package repo

import (
	"slices"

	"github.com/uptrace/bun"

	"oncecart/models"
)

const productsTriedPerPlace = 80

// walked follows the sort's index on a list, through a sieve if there are filters that the index does not serve.
func (l listingQuery) walked(stock ...condition) *bun.SelectQuery {
	list := l.list()
	runs, unserved := l.runs(list), l.unserved(list)
	along := func(run condition, length int64) *bun.SelectQuery {
		return l.products(list.table, slices.Concat(l.served(), stock)).Where("ROW(?) = ROW?", runs.columns, run).
			ColumnExpr("-id AS age, ? AS matches", and(unserved)).OrderExpr("?", runs.order).Limit(length)
	}
	if len(unserved) == 0 { // reading a page of every run takes less time than planning each
		return l.sorted(l.from.NewSelect().ColumnExpr("id, key").
			TableExpr("(VALUES ?) AS run, LATERAL (?) AS product", bun.List(runs.values), along(bun.SafeQuery("(run.*)"), l.Page.Limit())))
	}
	walk := func(length int64) *bun.SelectQuery {
		parts := make([]*bun.SelectQuery, len(runs.values))
		for i, run := range runs.values {
			parts[i] = along(run, length)
		}
		return allOf(l.from, parts...).OrderExpr("?", runs.order).Limit(length)
	}
	return sieve{walk: walk, gathered: l.gathered(list, stock...), perPlace: productsTriedPerPlace}.page(l.from, l.Page.Limit())
}

// indexRuns are the stretches of a list's index that have to be merged. Each has one of the values in the columns.
type indexRuns struct {
	columns, order bun.Safe
	values         []condition
}

func (l listingQuery) runs(list productList) indexRuns {
	anyStock := l.Availability == models.AnyStock
	runs := indexRuns{columns: "status", order: "age"} // -id, as the indexes have it
	if l.keyed() {
		runs.order = l.order()
	} else if list.whole && anyStock && len(l.statuses()) > 1 { // the primary key has every status
		return indexRuns{columns: "true", order: l.order(), values: []condition{bun.SafeQuery("(true)")}}
	}
	for _, status := range l.statuses() {
		if list.whole || !anyStock {
			runs.values = append(runs.values, bun.SafeQuery("(?)", status))
		} else {
			runs.columns = "status, in_stock"
			runs.values = append(runs.values, bun.SafeQuery("(?, true)", status), bun.SafeQuery("(?, false)", status))
		}
	}
	return runs
}
