package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

const pagesTimed = 41

// hardListings are arguments of products that no one index serves, and whose matches come late in the sort or not at all.
var hardListings = []string{
	`search: "heirloom"`,
	`search: "heirloom", sort: PRICE_ASC`,
	`search: "vintage", sort: TITLE`,
	`search: "heirloom", filter: {collection: "half"}`,
	`search: "heirloom", filter: {collection: "twentieth"}`,
	`search: "classic", sort: PRICE_DESC`,
	`filter: {tags: ["even"], minPrice: "900"}`,
	`filter: {collection: "half", minPrice: "900"}, sort: NEWEST`,
	`search: "even odd"`,
	`filter: {tags: ["even", "odd"]}`,
	`filter: {tags: ["even", "odd"], collection: "half"}`,
	`filter: {tags: ["even", "odd"], collection: "twentieth"}`,
}

// hardFile gives the oldest tenth of the products two words, the last titles and the highest prices, and the cheaper
// half of all products a third word. Two tags split them.
func hardFile(products int) io.Reader {
	words := newWords(1)
	file := bytes.NewBufferString("Handle,Title,Body (HTML),Vendor,Tags,Variant Price\n")
	for i := range products {
		title, text, price := words(3), words(20), i%500
		if i < products/10 {
			title, text, price = "Zz vintage "+title, text+" heirloom", 900+i%50
		} else if price < 278 {
			text += " classic"
		}
		fmt.Fprintf(file, "product-%d,%s,%s,%s,\"%s, %s\",%d.99\n", i, title, text, words(1), []string{"even", "odd"}[i%2], words(1), price)
	}
	return file
}

var (
	createCollection = newRequest(`mutation($input: CreateCollectionInput!) { createCollection(input: $input) { userErrors { code } collection { id } } }`,
		`{"input":{"clientMutationId":"%s","handle":"%s","title":"%[2]s"}}`, `"userErrors":[]`)
	addToCollection = newRequest(`mutation($input: AddCollectionProductsInput!) { addCollectionProducts(input: $input) { userErrors { code } } }`,
		`{"input":{"clientMutationId":"%s","collectionId":"%s","productIds":[%s]}}`, `"userErrors":[]`)
)

// measureHardListings times each listing at both sizes. Its result is the listing that grows most.
func measureHardListings(ctx context.Context, s *shop, _ time.Duration) (worst result, err error) {
	var medians [2][]time.Duration
	for i, products := range []int{smallCatalogue, largeCatalogue} {
		if medians[i], err = s.timeHardListings(ctx, products); err != nil {
			return result{}, err
		}
	}
	rows, mostGrowth := []string{"", "listing\tsmall ms\tlarge ms\tlarge/small"}, 0.0
	for i, listing := range hardListings {
		small, large := medians[0][i].Seconds(), medians[1][i].Seconds()
		rows = append(rows, fmt.Sprintf("%s\t%.1f\t%.1f\t%.1f", listing, small*1000, large*1000, large/small))
		if large/small > mostGrowth {
			mostGrowth, worst = large/small, result{load: load{perSecond: 1 / large, p50: medians[1][i], p99: medians[1][i]}, ownYardstick: 1 / small}
		}
	}
	fmt.Print(table(rows))
	return worst, nil
}

// timeHardListings gives each listing's median in a new shop. Staff ask, since their reads are never cached.
func (s *shop) timeHardListings(ctx context.Context, products int) (medians []time.Duration, _ error) {
	s, err := s.inNewDatabase(ctx, fmt.Sprint("hard_", products), "")
	if err != nil {
		return nil, err
	}
	defer s.db.Close(ctx)
	if _, err := s.importProducts(ctx, hardFile(products), products); err != nil {
		return nil, err
	}
	times := make([][]time.Duration, len(hardListings))
	_, err = s.whileServing(ctx, func() error {
		c, err := dial(ctx, s.addr, s.staffToken, time.Now().Add(seedTimeout))
		if err != nil {
			return err
		}
		defer c.conn.Close()
		if err := s.collectHard(ctx, c, products); err != nil {
			return err
		}
		for turn := range pagesTimed * len(hardListings) { // in turn, so that a slow spell falls on all alike
			i := turn % len(hardListings)
			page := newRequest(`{ products(first: 20, `+hardListings[i]+`) { nodes { id title } } }`, `{}`, `{"data":{"products":{"nodes":[`)
			began := time.Now()
			if _, err := c.send(page, c.token); err != nil {
				return err
			}
			times[i] = append(times[i], time.Since(began))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, times := range times {
		medians = append(medians, slices.Sorted(slices.Values(times))[pagesTimed/2])
	}
	return medians, nil
}

// collectHard makes a collection that is spread through the catalogue, and one that has none of its oldest products.
func (s *shop) collectHard(ctx context.Context, c *client, products int) error {
	members := map[string][]string{}
	for i := range products {
		id := fmt.Sprintf(`"product_%d"`, i+1)
		if i%4 < 2 {
			members["half"] = append(members["half"], id)
		}
		if i*20/products == 10 {
			members["twentieth"] = append(members["twentieth"], id)
		}
	}
	for title, ids := range members {
		created, err := c.send(createCollection, c.token, uuid.NewString(), title)
		if err != nil {
			return err
		}
		collection := stringField(created, "id")
		for some := range slices.Chunk(ids, 1000) {
			if _, err := c.send(addToCollection, c.token, uuid.NewString(), collection, strings.Join(some, ",")); err != nil {
				return err
			}
		}
	}
	_, err := s.db.Exec(ctx, "VACUUM ANALYZE") // as autovacuum would within a minute or two
	return err
}
