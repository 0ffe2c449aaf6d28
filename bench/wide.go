package main

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"
)

// wideWorkloads are the shapes of load that nothing was tuned to. They run only when asked for.
var wideWorkloads = []workload{
	{name: "lines-1", prepare: baskets(1, false)},
	{name: "lines-5", prepare: baskets(5, false)},
	{name: "lines-100", prepare: baskets(100, false)},
	{name: "cart-1", prepare: baskets(1, true)},
	{name: "cart-5", prepare: baskets(5, true)},
	{name: "cart-100", prepare: baskets(100, true)},
	{name: "clients-1", yardstick: "textbook lone", target: 1.0 / 3, custom: withClients(1)},
	{name: "clients-16", custom: withClients(16)},
	{name: "clients-2000", custom: withClients(2000)},
	{name: "three-servers", custom: measureThreeServers},
	{name: "distant-database", custom: measureDistantDatabase},
	{name: "browse-and-buy", prepare: browseAndBuy},
	{name: "hard-listings", yardstick: "at 10,000 products", target: 0.5, custom: measureHardListings},
	{name: "large-shop", yardstick: "spread just before", target: 0.8, custom: measureLargeShop},
	{name: "soak", yardstick: "its first minute", target: 0.8, custom: measureSoak},
}

var (
	orderLines = newRequest(placeOrderQuery, `{"input":{"clientMutationId":"%s","lines":[%s],`+shipping+`}}`, `"userErrors":[],"order":{"id":"`)
	orderCart  = newRequest(placeOrderQuery, `{"input":{"clientMutationId":"%s","cartId":"%s",`+shipping+`}}`, `"userErrors":[],"order":{"id":"`)
	createCart = newRequest(`mutation CreateCart($input: CreateCartInput!) { createCart(input: $input) { userErrors { code } cart { id total { amount } } } }`,
		`{"input":{"clientMutationId":"%s","lines":[%s]}}`, `"userErrors":[],"cart":{"id":"`)
)

// baskets orders different products, whose popularity follows Zipf's law. By cart, it is two requests.
func baskets(size int, byCart bool) func(context.Context, *shop) (operation, error) {
	return func(_ context.Context, s *shop) (operation, error) {
		ranks := rand.NewZipf(rand.New(rand.NewPCG(3, 0)), 1.1, 1, productCount-1)
		prepared := make([]string, 2000)
		for i := range prepared {
			var lines []string
			for len(lines) < size {
				if line := fmt.Sprintf(`{"variantId":%q,"quantity":1}`, s.variantIDs[ranks.Uint64()]); !slices.Contains(lines, line) {
					lines = append(lines, line)
				}
			}
			prepared[i] = strings.Join(lines, ",")
		}
		return func(c *client) error {
			order, what := orderLines, prepared[rand.IntN(len(prepared))]
			if byCart {
				cart, err := c.send(createCart, c.token, uuid.NewString(), what)
				if err != nil {
					return err
				}
				order, what = orderCart, stringField(cart, "id")
			}
			_, err := c.send(order, c.token, uuid.NewString(), what)
			if err == nil {
				s.acknowledgedOrders.Add(1)
			}
			return err
		}, nil
	}
}

func withClients(count int) func(context.Context, *shop, time.Duration) (result, error) {
	return func(ctx context.Context, s *shop, counted time.Duration) (result, error) {
		defer func(tokens []string) { s.customerTokens = tokens }(s.customerTokens)
		s.customerTokens = slices.Repeat(s.customerTokens, 1+count/len(s.customerTokens))[:count]
		return workload{prepare: ordersOver(1)}.measure(ctx, s, counted, false)
	}
}

// measureThreeServers shares the clients out, and reports the sum of the rates and the worst of the rest.
func measureThreeServers(ctx context.Context, s *shop, counted time.Duration) (total result, _ error) {
	var parts [3]result
	servers, ctx := errgroup.WithContext(ctx)
	for i := range parts {
		other, err := openShop(ctx, s.binary, s.databases)
		if err != nil {
			return result{}, err
		}
		defer other.db.Close(ctx)
		other.customerTokens = s.customerTokens[i*len(s.customerTokens)/len(parts) : (i+1)*len(s.customerTokens)/len(parts)]
		servers.Go(func() (err error) {
			parts[i], err = workload{prepare: func(ctx context.Context, _ *shop) (operation, error) { return ordersOver(1)(ctx, s) }}.measure(ctx, other, counted, false)
			return err
		})
	}
	err := servers.Wait()
	for _, part := range parts {
		total.perSecond += part.perSecond
		total.p50, total.p99, total.peakMemoryMB = max(total.p50, part.p50), max(total.p99, part.p99), max(total.peakMemoryMB, part.peakMemoryMB)
	}
	return total, err
}

// browseAndBuy is one order in ten requests. The rest are product pages and listings, two to one.
func browseAndBuy(ctx context.Context, s *shop) (operation, error) {
	product, productErr := productPages(ctx, s)
	listing, listingErr := listingPages(ctx, s)
	order, orderErr := baskets(1, false)(ctx, s)
	mix := []operation{product, product, product, product, product, product, listing, listing, listing, order}
	return func(c *client) error { return mix[rand.IntN(len(mix))](c) }, cmp.Or(productErr, listingErr, orderErr)
}
