package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/google/uuid"
)

var checkoutWorkloads = []workload{
	{name: "coupon", yardstick: "textbook hot", target: 5, custom: measureCouponOrders},
	{name: "claim", yardstick: "textbook hot", target: 3, prepare: claims},
	{name: "sale", yardstick: "textbook hot", target: 6, custom: measureSale},
	{name: "replay", yardstick: "hot just before", target: 1, custom: besideFreshOrders(workload{prepare: replays})},
	{name: "queued", yardstick: "hot just before", target: 1, custom: besideFreshOrders(workload{custom: measureQueued})},
}

// asStaff sends one mutation, whose input is GraphQL without its braces and key, and returns the id of its payload's object.
func (s *shop) asStaff(ctx context.Context, mutation, input, object string) (string, error) {
	once := newRequest(fmt.Sprintf(`mutation { %s(input: {clientMutationId: "%s", %s}) { userErrors { message } %s { id } } }`,
		mutation, uuid.NewString(), input, object), "{}", `"userErrors":[]`)
	ids, err := s.createMany(ctx, 1, "id", func(c *client, _ int) ([]byte, error) { return c.send(once, s.staffToken) })
	return ids[0], err
}

// measureCouponOrders has a new shop, since its tax and shipping would change every other workload's totals.
func measureCouponOrders(ctx context.Context, shared *shop, counted time.Duration) (result, error) {
	s, err := shared.seededAnew(ctx)
	if err != nil {
		return result{}, err
	}
	defer s.db.Close(ctx)
	// 19.99 less 10%, with 4.95 for shipping and 8.25% on both.
	discounted := orderRequest(`,"couponCode":"shared"`, `"replayed":false,"userErrors":[]`, `"amount":"24.83"`)
	measured, err := workload{prepare: func(ctx context.Context, s *shop) (operation, error) {
		var failures [3]error
		_, failures[0] = s.asStaff(ctx, "createCoupon", `code: "shared", percentOff: "10", totalLimit: 1000000000`, "coupon")
		_, failures[1] = s.asStaff(ctx, "createShippingMethod", `method: {name: "Post", price: "4.95"}`, "shippingMethod")
		_, failures[2] = s.asStaff(ctx, "setTaxRate", `countryCode: "US", percent: "8.25"`, "taxRate")
		return s.ordering(discounted, 1), errors.Join(failures[:]...)
	}}.measure(ctx, s, counted, false)
	if err != nil {
		return result{}, err
	}
	return measured, s.verify(ctx)
}

func claims(ctx context.Context, s *shop) (operation, error) {
	claim := newRequest(`mutation Claim($input: ClaimCouponInput!) { claimCoupon(input: $input) { replayed userErrors { code message } issuedCoupon { id } } }`,
		`{"input":{"clientMutationId":"%s","code":"claimed"}}`, `"replayed":false,"userErrors":[],"issuedCoupon":{"id":"`)
	_, err := s.asStaff(ctx, "createCoupon",
		`code: "claimed", amountOff: "5", requiresClaim: true, totalLimit: 1000000000, perCustomerLimit: 1000000`, "coupon")
	return func(c *client) error {
		_, err := c.send(claim, c.token, uuid.NewString())
		return err
	}, err
}

// besideFreshOrders measures the hot workload just before another, as its yardstick.
func besideFreshOrders(w workload) func(context.Context, *shop, time.Duration) (result, error) {
	return func(ctx context.Context, s *shop, counted time.Duration) (result, error) {
		fresh, err := workload{prepare: ordersOver(1)}.measure(ctx, s, counted, false)
		if err != nil {
			return result{}, err
		}
		measured, err := w.measure(ctx, s, counted, false)
		measured.ownYardstick = fresh.perSecond
		return measured, err
	}
}

// replays has each client send its one order again and again. Keys are scoped to the caller, so all can use the same.
func replays(ctx context.Context, s *shop) (operation, error) {
	key, replay := uuid.NewString(), orderRequest("", `"replayed":true,"userErrors":[],"order":{"id":"`)
	_, err := s.createMany(ctx, len(s.customerTokens), "id", func(c *client, i int) ([]byte, error) {
		c.token = s.customerTokens[i]
		return s.order(c, placeOrder, key, 1)
	})
	return func(c *client) error {
		_, err := c.send(replay, c.token, key, s.variantIDs[0])
		return err
	}, err
}

// measureQueued counts accepted requests, and then waits for all of them to become orders.
func measureQueued(ctx context.Context, s *shop, counted time.Duration) (measured result, _ error) {
	enqueue := newRequest(`mutation Enqueue($input: PlaceOrderInput!) { placeOrderAsync(input: $input) { replayed userErrors { code message } request { status } } }`,
		`{"input":{"clientMutationId":"%s",`+orderDetails+`}}`, `"replayed":false,"userErrors":[],"request":{"status":"PROCESSING"}`)
	server, err := s.whileServing(ctx, func() (err error) {
		if measured.load, err = drive(ctx, s.addr, s.customerTokens, counted, s.ordering(enqueue, 1)); err != nil {
			return err
		}
		drained, err := s.awaitDrained(ctx, "the queue", `SELECT max(id) IS NOT NULL FROM order_queue`)
		if err == nil {
			log.Printf("The queue was empty %.2f s after the last request", drained.Seconds())
		}
		return err
	})
	measured.peakMemoryMB = server.peakMemoryMB
	return measured, err
}
