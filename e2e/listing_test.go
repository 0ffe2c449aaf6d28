package e2e

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// titles are those on the first page of products with these arguments.
func (c client) titles(arguments string) []string {
	c.t.Helper()
	return c.query(`{ products(` + arguments + `) { nodes { title } } }`).ok().texts("nodes.#.title")
}

func TestSearchFindsWhatPeopleType(t *testing.T) {
	s := newShop(t)
	for _, product := range []obj{
		{"title": "Crème Brûlée Torch"}, {"title": "Enamel Mug", "variants": []obj{{"price": "5", "sku": "ENM-350"}}},
		{"title": "Saucer", "description": "Goes with any mug."}, {"title": "Coffee Grinder", "vendor": "Müller", "tags": []string{"barista"}},
		{"title": "手工陶瓷咖啡杯"}, {"title": "ステンレスの水筒"}, {"title": "Baker's Peel"}, {"title": "Secret Mug", "status": "DRAFT"},
	} {
		s.product(product)
	}

	for typed, want := range map[string][]string{
		"mug": {"Enamel Mug", "Saucer"}, "MUGS": {"Enamel Mug", "Saucer"}, "mug enam": {"Enamel Mug"}, "enm-350": {"Enamel Mug"},
		"creme brulee": {"Crème Brûlée Torch"}, "crè": {"Crème Brûlée Torch"}, "bakers": {"Baker's Peel"},
		"cofee": {"Coffee Grinder"}, "grnider": {"Coffee Grinder"}, "muller barista": {"Coffee Grinder"},
		"咖啡": {"手工陶瓷咖啡杯"}, "陶瓷咖啡杯": {"手工陶瓷咖啡杯"}, "杯": {"手工陶瓷咖啡杯"}, "水筒": {"ステンレスの水筒"}, "すてんれす": {"ステンレスの水筒"},
		"mug grinder": {}, "secret": {}, "teapot": {}, `'&|!:*()?\`: {}, "'mug' & !saucer": {"Saucer"},
	} {
		require.Equal(t, want, s.anonymous.titles(fmt.Sprintf("search: %q", typed)), typed)
	}
	require.Equal(t, []string{"Secret Mug", "Enamel Mug", "Saucer"}, s.staff.titles(`search: "mug"`))

	s.staff.mutate("updateProduct", obj{"productId": s.product(obj{"title": "Kettle"}), "expectedVersion": 1, "title": "Teapot"}, "").ok()
	require.Equal(t, []string{"Teapot"}, s.anonymous.titles(`search: "teapot"`))
	require.Empty(t, s.anonymous.titles(`search: "kettle"`))
	s.anonymous.query(`{ products(search: "` + strings.Repeat("a", 201) + `") { nodes { id } } }`).is("INVALID_INPUT")
}

func TestFiltersCombine(t *testing.T) {
	s := newShop(t)
	cup := s.product(obj{"title": "Cup", "tags": []string{"Gift", `it's \ new?`}, "vendor": "Kiln", "variants": []obj{{"price": "5", "stock": 1}}})
	jug := s.product(obj{"title": "Jug", "tags": []string{"gift"}, "productType": "Jugs", "variants": []obj{{"price": "20", "stock": 0}}})
	s.product(obj{"title": "Pot", "variants": []obj{{"price": "10", "stock": 0}, {"price": "40"}}})
	s.collection("table", cup, jug)

	for filter, want := range map[string][]string{
		`tags: ["GIFT"]`: {"Cup", "Jug"}, `tags: ["gift", "it's \\ new?"]`: {"Cup"}, `vendor: "kiln"`: {"Cup"}, `productType: "jugs"`: {"Jug"},
		`minPrice: "10"`: {"Jug", "Pot"}, `minPrice: "6", maxPrice: "10"`: {"Pot"}, `available: true`: {"Cup", "Pot"}, `available: false`: {"Jug"},
		`collection: "table"`: {"Cup", "Jug"}, `collection: "table", available: true, maxPrice: "5"`: {"Cup"}, `collection: "none"`: {},
	} {
		require.Equal(t, want, s.anonymous.titles("sort: TITLE, filter: {"+filter+"}"), filter)
	}
	s.guest().buy(s.variantsOf(cup)[0], 1)
	require.Equal(t, []string{"Pot"}, s.anonymous.titles("sort: TITLE, filter: {available: true}"))
}

func TestCursorsAreStableUnderEverySortAndSearch(t *testing.T) {
	s := newShop(t)
	type item struct {
		id, title string
		price     int
	}
	var items []item
	var ids []string
	for i := range 14 { // with many ties in title and price
		next := item{title: []string{"apple mug", "Éclair", "Zebra mug", "eclair"}[i%4], price: 9 + i%3}
		next.id = s.product(obj{"title": next.title, "description": "A mug.", "variants": []obj{{"price": fmt.Sprint(next.price)}}})
		items, ids = append(items, next), append(ids, next.id)
	}
	all := s.collection("all", ids...)
	older := func(a, b item) int { return cmp.Compare(row(a.id), row(b.id)) }
	folded := func(i item) string { return strings.ReplaceAll(strings.ToLower(i.title), "é", "e") }
	inTitle := func(i item) int { return strings.Count(i.title, "mug") }

	for arguments, order := range map[string]func(a, b item) int{
		`sort: NEWEST`:                    func(a, b item) int { return older(b, a) },
		`sort: TITLE`:                     func(a, b item) int { return cmp.Or(cmp.Compare(folded(a), folded(b)), older(a, b)) },
		`sort: PRICE_ASC`:                 func(a, b item) int { return cmp.Or(a.price-b.price, older(a, b)) },
		`sort: PRICE_DESC, search: "mug"`: func(a, b item) int { return cmp.Or(b.price-a.price, older(b, a)) },
		`search: "mug"`:                   func(a, b item) int { return cmp.Or(inTitle(b)-inTitle(a), older(b, a)) },
		`filter: {collection: "all"}`:     older,
	} {
		var want []string
		for _, item := range slices.SortedFunc(slices.Values(items), order) {
			want = append(want, item.id)
		}
		for _, caller := range []client{s.anonymous, s.staff} {
			var got []string
			for after, more := "", true; more; {
				page := caller.query(`query($after: String) { products(first: 6, after: $after, `+arguments+`) { nodes { id } pageInfo { endCursor hasNextPage } } }`,
					obj{"after": after}).ok()
				got, after, more = append(got, page.texts("nodes.#.id")...), page.text("pageInfo.endCursor"), page.Get("pageInfo.hasNextPage").Bool()
				if len(got) == 6 { // a newcomer between pages must not shift the others
					newcomer := s.product(obj{"title": "apple mug"})
					s.staff.mutate("addCollectionProducts", obj{"collectionId": all, "productIds": []string{newcomer}}, "").ok()
				}
			}
			require.Equal(t, want, slices.DeleteFunc(got, func(id string) bool { return !slices.Contains(ids, id) }), arguments)
		}
	}

	cursor := s.anonymous.query(`{ products(sort: TITLE) { pageInfo { endCursor } } }`).text("pageInfo.endCursor")
	s.anonymous.query(`{ products(sort: PRICE_ASC, after: "` + cursor + `") { nodes { id } } }`).is("INVALID_INPUT")
}
