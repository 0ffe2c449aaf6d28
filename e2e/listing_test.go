package e2e

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// titles are those on the first page of products with these arguments.
func (c client) titles(arguments string) []string {
	c.t.Helper()
	return c.query(`{ products(` + arguments + `) { nodes { title } } }`).ok().texts("nodes.#.title")
}

// pages are the ids on every page of products with these arguments. between, if set, runs after each page.
func (c client) pages(arguments string, between func()) (ids []string) {
	c.t.Helper()
	for after, more := "", true; more; {
		page := c.query(`query($after: String) { products(after: $after, `+arguments+`) { nodes { id } pageInfo { endCursor hasNextPage } } }`, obj{"after": after}).ok()
		ids, after, more = append(ids, page.texts("nodes.#.id")...), page.text("pageInfo.endCursor"), page.Get("pageInfo.hasNextPage").Bool()
		if between != nil {
			between()
		}
	}
	return ids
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
	cup := s.product(obj{"title": "Cup", "tags": []string{"Gift", `it's \ new?`}, "vendor": "Kiln\u00a0Cafe\u0301", "variants": []obj{{"price": "5", "stock": 1}}})
	jug := s.product(obj{"title": "Jug", "tags": []string{"gift"}, "productType": "Jugs", "variants": []obj{{"price": "20", "stock": 0}}})
	s.product(obj{"title": "Pot", "variants": []obj{{"price": "10", "stock": 0}, {"price": "40"}}})
	s.collection("table", cup, jug)

	for filter, want := range map[string][]string{
		`tags: ["GIFT"]`: {"Cup", "Jug"}, `tags: ["gift", "it's \\ new?"]`: {"Cup"}, `vendor: "kiln café"`: {"Cup"}, `productType: "jugs"`: {"Jug"},
		`minPrice: "10"`: {"Jug", "Pot"}, `minPrice: "6", maxPrice: "10"`: {"Pot"}, `available: true`: {"Cup", "Pot"}, `available: false`: {"Jug"},
		`collection: "table"`: {"Cup", "Jug"}, `collection: "table", available: true, maxPrice: "5"`: {"Cup"}, `collection: "none"`: {},
	} {
		require.Equal(t, want, s.anonymous.titles("sort: TITLE, filter: {"+filter+"}"), filter)
	}
}

func TestEveryListFollowsItsProducts(t *testing.T) {
	s := newShop(t)
	const header = "Handle,Title,Vendor,Type,Tags,Price,Status\n"
	s.mustLoad(header + "a,Apple,Kiln,Mugs,gift,5,active\nb,Berry,Kiln,Mugs,\"gift, GIFT\",6,active\n")
	s.collection("all", "product_1", "product_2")
	listed := func(sort, filter string, want ...string) {
		t.Helper()
		for _, list := range []string{`collection: "all"`, `vendor: "kiln"`, `productType: "mugs"`, `tags: ["gift"]`} {
			require.Equal(t, want, s.staff.titles(fmt.Sprintf("sort: %s, filter: {%s %s}", sort, list, filter)), list)
		}
	}

	listed("NEWEST", "", "Berry", "Apple")
	s.staff.mutate("updateProduct", obj{"productId": "product_1", "expectedVersion": 1, "title": "Cherry"}, "").ok()
	listed("TITLE", "", "Berry", "Cherry")
	s.staff.mutate("updateVariant", obj{"variantId": s.variantsOf("product_1")[0], "expectedVersion": 1, "price": "7"}, "").ok()
	listed("PRICE_DESC", "", "Cherry", "Berry")
	s.mustLoad(header + "b,Berry,Kiln,Mugs,gift,8,draft\n")
	listed("PRICE_DESC", "", "Berry", "Cherry")
	listed("TITLE", "status: ACTIVE", "Cherry")

	s.staff.mutate("updateProduct", obj{"productId": "product_1", "expectedVersion": 2, "tags": []string{"sale"}}, "").ok()
	require.Equal(t, []string{"Berry"}, s.staff.titles(`filter: {tags: ["gift"]}`))
	require.Equal(t, []string{"Cherry"}, s.staff.titles(`filter: {tags: ["sale"]}`))
	s.auditCatches(
		corruption{"lists its products", "UPDATE collection_products SET min_price = -min_price", "UPDATE collection_products SET min_price = -min_price"},
		corruption{"lists its products", "UPDATE facet_products SET facet = ~facet", "UPDATE facet_products SET facet = ~facet"},
	)
}

func TestAvailabilityIsRightBeforeAndAfterTheSweep(t *testing.T) {
	s := newShop(t)
	buyer := s.guest()
	product := s.product(obj{"vendor": "Kiln", "variants": []obj{{"title": "Red", "price": "5", "stock": 1}, {"title": "Blue", "price": "5", "stock": 1}}})
	red, blue := s.variantsOf(product)[0], s.variantsOf(product)[1]
	s.collection("all", product)
	available := func(want bool) {
		t.Helper()
		for _, arguments := range []string{
			"filter: {available: %t}", `filter: {available: %t, collection: "all"}`, `filter: {available: %t, vendor: "Kiln"}`,
			`search: "mug", sort: TITLE, filter: {available: %t}`,
		} {
			require.Len(t, s.anonymous.titles(fmt.Sprintf(arguments, want)), 1, arguments)
			require.Empty(t, s.staff.titles(fmt.Sprintf(arguments, !want)), arguments)
		}
	}
	// settle stands in for the sweep, so that each change must leave a crossing of its own.
	settle := func(inStock bool) {
		s.exec("WITH settled AS (DELETE FROM stock_crossings) UPDATE products SET in_stock = $1", inStock)
	}

	buyer.buy(red, 1)
	available(true)
	settle(true)
	order := buyer.buy(blue, 1)
	available(false)
	eventually(t, "the sweep catches up", func() bool { return s.count("stock_crossings") == 0 })
	available(false)

	buyer.mutate("cancelOrder", obj{"orderId": order}, "").ok()
	available(true)
	settle(true)
	s.staff.mutate("adjustStock", obj{"variantId": blue, "delta": -1}, "").ok()
	available(false)
	settle(false)
	s.staff.mutate("setStock", obj{"variantId": blue, "expectedStock": 0, "stock": 5}, "").ok()
	available(true)
	settle(true)

	sale := s.sale(blue, obj{"quantity": 1})
	buyer.buy(blue, 1)
	available(false)
	s.staff.mutate("endFlashSale", obj{"flashSaleId": sale}, "").ok()
	available(true)
	s.staff.mutate("updateVariant", obj{"variantId": blue, "expectedVersion": 1, "archived": true}, "").ok()
	available(false)

	s.auditCatches(corruption{"is listed by", "UPDATE products SET in_stock = true", "UPDATE products SET in_stock = false"})
}

func TestListingsReadLittleOfTheCatalogue(t *testing.T) {
	s := newStoppedShop(t)
	const products = 3000
	rare := func(i int) bool { return slices.Contains([]int{1, 2, 3, 1500, 2950, 2999}, i) }
	early := func(i int) bool { return i <= products/2 }
	file := bytes.NewBufferString("Handle,Title,Vendor,Type,Tags,Price,Inventory tracker,Inventory quantity\n")
	var all, few []string
	for i := 1; i <= products; i++ {
		vendor, kind, tag, stock := 1, 1, "common", 1 // each vendor is common and so is each type, but they seldom cross
		if all = append(all, fmt.Sprint("product_", i)); rare(i) {
			vendor, tag, stock, few = 0, "scarce", 0, append(few, all[i-1])
		} else if early(i) {
			vendor, kind = 0, 0
		}
		fmt.Fprintf(file, "p%d,Mug %04[1]d,v%d,t%d,\"%s, every%d\",%[1]d,shopify,%[6]d\n", i, vendor, kind, tag, min(i%40, 1)*7+40, stock)
	}
	s.mustLoad(file.String())
	s.exec("DELETE FROM outbox")
	server, tap := s.startTapped()
	s.use(server)
	s.collection("few", few...)
	fifth := slices.DeleteFunc(slices.Clone(all), func(id string) bool { return row(id)%5 != 0 })
	for handle, ids := range map[string][]string{"all": all, "fifth": fifth} {
		collection := s.collection(handle)
		for some := range slices.Chunk(ids, 1000) {
			s.staff.insist("addCollectionProducts", obj{"collectionId": collection, "productIds": some}, "").ok()
		}
	}
	s.exec("ANALYZE collection_products")
	read := func(statement, seqscan string) int {
		tx, err := s.db.Begin(t.Context())
		require.NoError(t, err)
		defer func() { require.NoError(t, tx.Rollback(t.Context())) }()
		_, err = tx.Exec(t.Context(), "SET LOCAL enable_seqscan = "+seqscan)
		require.NoError(t, err)
		var plan string
		require.NoError(t, tx.QueryRow(t.Context(), "EXPLAIN (ANALYZE, FORMAT JSON) "+statement).Scan(&plan))
		return rowsRead(gjson.Get(plan, "0.Plan"))
	}

	const aPage, aSample = 30, products / 3
	const crossedInAll = `filter: {collection: "all", vendor: "v0", productType: "t1"}`
	const crossedInFifth = `filter: {collection: "fifth", vendor: "v0", productType: "t1"}`
	// The planner may scan so small a catalogue for common terms, but must not read the collection as well.
	mayScan := map[string]int{crossedInAll: products, crossedInFifth: products}
	for _, test := range []struct {
		arguments string
		matches   func(int) bool
		first     int
		mostRead  int
	}{
		{`filter: {available: false}`, rare, 2, aPage},
		{`filter: {tags: ["scarce"]}`, rare, 2, aPage},
		{`filter: {collection: "few"}`, rare, 2, aPage},
		{`filter: {collection: "all", available: false}`, rare, 2, aPage},
		{`filter: {vendor: "v0"}`, func(i int) bool { return early(i) || rare(i) }, 250, 300},
		{`search: "mug scar"`, rare, 2, aSample},
		{`filter: {vendor: "v0", productType: "t1"}`, rare, 2, aSample},
		{crossedInAll, rare, 2, aSample},
		{crossedInFifth, func(i int) bool { return rare(i) && i%5 == 0 }, 2, aSample},
		{`filter: {collection: "all", tags: ["common"], vendor: "v0"}`, func(i int) bool { return early(i) && !rare(i) }, 250, 3 * products},
		{`filter: {collection: "all", maxPrice: "30"}`, func(i int) bool { return i <= 30 }, 20, aSample},
		{`filter: {tags: ["common"], maxPrice: "30"}`, func(i int) bool { return i <= 30 && !rare(i) }, 20, aSample},
		// Each sample promises a page. The longer walk fills the first, and falls short of the second.
		{`search: "every40"`, func(i int) bool { return i%40 == 0 }, 20, aSample},
		{`search: "every40", filter: {maxPrice: "400"}`, func(i int) bool { return i%40 == 0 && i <= 400 }, 20, products},
	} {
		var want []string
		for i, id := range all {
			if test.matches(i + 1) {
				want = append(want, id)
			}
		}
		for sort, falling := range map[string]bool{"NEWEST": true, "TITLE": false, "PRICE_DESC": true} {
			arguments := fmt.Sprintf("first: %d, sort: %s, %s", test.first, sort, test.arguments)
			for _, caller := range []client{s.anonymous, s.staff} {
				var got []string
				statements := tap.during(func() { got = caller.pages(arguments, nil) }, "AS listing")
				if falling {
					slices.Reverse(got)
				}
				require.Equal(t, want, got, arguments)

				require.Less(t, read(statements[0], "off"), test.mostRead, arguments)
				require.Less(t, read(statements[0], "on"), test.mostRead+mayScan[test.arguments], arguments)
			}
		}
	}
}

// rowsRead is how many rows a plan took from its tables.
func rowsRead(node gjson.Result) (rows int) {
	if node.Get("Relation Name").Exists() {
		rows = int((node.Get("Actual Rows").Int() + node.Get("Rows Removed by Filter").Int()) * node.Get("Actual Loops").Int())
	}
	for _, child := range node.Get("Plans").Array() {
		rows += rowsRead(child)
	}
	return rows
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
			got := caller.pages("first: 6, "+arguments, sync.OnceFunc(func() { // a newcomer between pages must not shift the others
				newcomer := s.product(obj{"title": "apple mug"})
				s.staff.mutate("addCollectionProducts", obj{"collectionId": all, "productIds": []string{newcomer}}, "").ok()
			}))
			require.Equal(t, want, slices.DeleteFunc(got, func(id string) bool { return !slices.Contains(ids, id) }), arguments)
		}
	}

	cursor := s.anonymous.query(`{ products(sort: TITLE) { pageInfo { endCursor } } }`).text("pageInfo.endCursor")
	s.anonymous.query(`{ products(sort: PRICE_ASC, after: "` + cursor + `") { nodes { id } } }`).is("INVALID_INPUT")
}
