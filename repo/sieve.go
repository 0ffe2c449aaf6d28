package repo

import (
	"github.com/uptrace/bun"

	"oncecart/internal/db"
)

// A sieve finds a page of matches where no index has both the filter and the order. It tries rows in order while that
// promises to fill the page, and otherwise gathers all the matches by the filter's index. The planner cannot be left to
// choose: it takes a rare word, or common ones that never meet, for a reason to walk the whole table.
type sieve struct {
	// walk selects the id and key of so many rows in order, and whether each "matches".
	walk func(length int64) *bun.SelectQuery
	// gathered selects the id and key of the first matches, without walking.
	gathered *bun.SelectQuery
	// perPlace is the most rows to try for each place on the page: about where gathering becomes cheaper.
	perPlace int64
}

const (
	// A quarter of the walk shows whether the rest is worthwhile. It must fill a fifth of the page, which leaves room for chance.
	sampledPart, promisingPart = 4, 5
	// fewestPlaces keeps a small page's sample large enough to judge by.
	fewestPlaces = 21
)

// page reads "tried" only as far as it needs, since PostgreSQL computes a WITH query's rows on demand.
func (s sieve) page(from *db.DB, limit int64) *bun.SelectQuery {
	places := max(limit, fewestPlaces)
	longest := s.perPlace * places
	reach := from.NewRaw(`SELECT CASE count(*) WHEN ?0 THEN ?1 ELSE ?2 END AS length
		FROM (SELECT FROM (SELECT matches FROM tried LIMIT ?2) AS sample WHERE matches LIMIT ?0) AS early`,
		places/promisingPart, longest, longest/sampledPart)
	found := from.NewRaw(`SELECT id, key FROM (SELECT * FROM tried LIMIT (TABLE reach)) AS walked WHERE matches`)
	return allOf(from,
		from.NewSelect().ColumnExpr("id, key").Table("found"),
		allOf(from, s.gathered).Where("EXISTS (SELECT FROM tried OFFSET (TABLE reach) - 1) AND id NOT IN (SELECT id FROM found)"),
	).With("tried", s.walk(longest)).With("reach", reach).With("found", found).Limit(limit)
}
