package main

import (
	"context"

	"github.com/google/uuid"
)

var paymentWorkloads = []workload{
	{name: "paid-hot", yardstick: "vendure hot", target: 250, prepare: paidOrdersOver(1)},
	{name: "paid-spread", yardstick: "vendure spread", target: 250, prepare: paidOrdersOver(productCount)},
}

var recordPayment = newRequest(
	`mutation RecordPayment($input: RecordPaymentInput!) { recordPayment(input: $input) {
		replayed userErrors { code message } order { id status paymentStatus } } }`,
	`{"input":{"clientMutationId":"%[1]s","orderId":"%[2]s","reference":"%[1]s","amount":"`+price+`"}}`,
	`{"data":{"recordPayment":{"replayed":false,"userErrors":[],`,
	`"status":"CONFIRMED","paymentStatus":"PAID"`,
)

// paidOrdersOver has a buyer place an order as in ordersOver, and then staff record its payment.
func paidOrdersOver(variants int) func(context.Context, *shop) (operation, error) {
	return func(_ context.Context, shop *shop) (operation, error) {
		return func(c *client) error {
			placed, err := shop.order(c, placeOrder, uuid.NewString(), variants)
			if err != nil {
				return err
			}
			_, err = c.send(recordPayment, shop.staffToken, uuid.NewString(), stringField(placed, "id"))
			return err
		}, nil
	}
}
