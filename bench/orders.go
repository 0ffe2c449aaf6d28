package main

import (
	"context"
	"math/rand/v2"

	"github.com/google/uuid"
)

var orderWorkloads = []workload{
	{name: "hot", yardstick: "textbook hot", target: 8, maxP99OverP50: 3, maxMemoryMB: 150, prepare: ordersOver(1)},
	{name: "spread", yardstick: "textbook spread", target: 2.5, maxP99OverP50: 3, maxMemoryMB: 150, prepare: ordersOver(productCount)},
}

const (
	placeOrderQuery = `mutation PlaceOrder($input: PlaceOrderInput!) { placeOrder(input: $input) {
		replayed userErrors { code message } order { id number status total { amount currencyCode } } } }`
	shipping     = `"shippingAddress":{"name":"A B","line1":"1 Some Street","city":"Town","postalCode":"12345","countryCode":"US"}`
	orderDetails = `"lines":[{"variantId":"%s","quantity":1}],` + shipping
)

// orderRequest takes a key and a variant's id. more is further fields of the input, each after a comma.
func orderRequest(more string, want ...string) *request {
	return newRequest(placeOrderQuery, `{"input":{"clientMutationId":"%s",`+orderDetails+more+`}}`, want...)
}

var placeOrder = orderRequest("",
	`{"data":{"placeOrder":{"replayed":false,"userErrors":[],"order":{"id":"`,
	`"status":"AWAITING_PAYMENT","total":{"amount":"`+price+`","currencyCode":"USD"}`,
)

// ordersOver places one-line orders, uniformly over the first so many variants.
func ordersOver(variants int) func(context.Context, *shop) (operation, error) {
	return func(_ context.Context, shop *shop) (operation, error) {
		return shop.ordering(placeOrder, variants), nil
	}
}

// ordering repeats an order under new keys.
func (s *shop) ordering(r *request, variants int) operation {
	return func(c *client) error {
		_, err := s.order(c, r, uuid.NewString(), variants)
		return err
	}
}

// order sends a request that must become an order, of any of the first so many variants.
func (s *shop) order(c *client, r *request, key string, variants int) ([]byte, error) {
	answer, err := c.send(r, c.token, key, s.variantIDs[rand.IntN(variants)])
	if err == nil {
		s.acknowledgedOrders.Add(1)
	}
	return answer, err
}
