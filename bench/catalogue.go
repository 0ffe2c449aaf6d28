package main

import (
	"bytes"
	"context"
	"math/rand/v2"
	"time"
)

var catalogueWorkloads = []workload{
	{name: "product", yardstick: "vendure product", target: 40, prepare: productPages},
	{name: "listing", yardstick: "vendure indexed-listing", target: 10, prepare: listingPages},
	{name: "search", yardstick: "at 10,000 products", target: 0.5, custom: atTwoSizes(searches)},
	{name: "last-page", yardstick: "at 10,000 products", target: 0.5, custom: atTwoSizes(lastPage)},
	{name: "import", yardstick: "COPY", target: 1.0 / 3, maxMemoryMB: 300, custom: measureImport},
}

// These ask for what the queries in yardsticks/vendure/load.js do.
var (
	readProduct = newRequest(
		`query Product($handle: String!) { product(handle: $handle) {
			description id title handle variants { nodes { id sku price { amount } availableForSale } } } }`,
		`{"handle":"product-%d"}`, `"price":{"amount":"`+price+`"},"availableForSale":true`)
	readListing = newRequest(
		`query Listing($after: String) { products(first: 20, after: $after, sort: TITLE) {
			nodes { id title handle availableForSale priceRange { min { amount } max { amount } } } } }`,
		`{"after":"%s"}`, `{"data":{"products":{"nodes":[{"id":"`, `"priceRange":{"min":{"amount":"`)
	nextPage = newRequest(
		`query Next($after: String) { products(first: 20, after: $after, sort: TITLE) { pageInfo { endCursor hasNextPage } } }`,
		`{"after":"%s"}`, `"endCursor":"`)
)

func productPages(context.Context, *shop) (operation, error) {
	return func(c *client) error {
		_, err := c.send(readProduct, "", rand.IntN(productCount))
		return err
	}, nil
}

func listingPages(ctx context.Context, s *shop) (operation, error) {
	cursors, err := s.pageCursors(ctx)
	return func(c *client) error {
		_, err := c.send(readListing, "", cursors[rand.IntN(productCount/20)])
		return err
	}, err
}

// pageCursors lead to each page of the listing.
func (s *shop) pageCursors(ctx context.Context) ([]string, error) {
	c, err := dial(ctx, s.addr, "", time.Now().Add(seedTimeout))
	if err != nil {
		return nil, err
	}
	defer c.conn.Close()
	for cursors := []string{""}; ; {
		answer, err := c.send(nextPage, "", cursors[len(cursors)-1])
		if err != nil || !bytes.Contains(answer, []byte(`"hasNextPage":true`)) {
			return cursors, err
		}
		cursors = append(cursors, stringField(answer, "endCursor"))
	}
}
