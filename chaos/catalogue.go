package main

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
)

const (
	products           = 40
	variantsPerProduct = 50
	plenty             = 100_000_000
	priceCents         = 1000

	// One shopper in this many has an account. Only those meet on the hot rows, so a freeze does not stop everyone.
	accountOneIn = 4
	// The sale and each coupon run out while shoppers still want them.
	operationsPerSaleUnit = 100
	operationsPerCoupon   = 2000
	claimsPerCoupon       = 8
)

// catalogue is what all shoppers share.
type catalogue struct {
	plentiful []string
	// hot is on a flash sale.
	hot string
}

// arrange does a write that is not part of the history. It aborts the run unless that succeeds.
func (s *stage) arrange(ctx context.Context, mutation string, input object, selection string) answer {
	input["clientMutationId"] = uuid.NewString()
	return s.must(ctx, request{query: mutationText(mutation, selection), variables: object{"input": input}, token: s.staffToken})
}

func (s *stage) must(ctx context.Context, r request) answer {
	a := s.ask(ctx, r)
	if !a.ok() {
		s.abort(fmt.Errorf("%s got %s", r.query, a.Raw))
	}
	return a
}

// addProduct returns the ids of its variants.
func (s *stage) addProduct(ctx context.Context, handle string, variants, stock int) []string {
	inputs := make([]object, variants)
	for i := range inputs {
		inputs[i] = object{"options": []object{{"name": "Size", "value": fmt.Sprint(i)}}, "price": dollars(priceCents), "stock": stock}
	}
	made := s.arrange(ctx, "createProduct", object{"handle": handle, "title": handle, "variants": inputs},
		fmt.Sprintf("product { variants(first: %d) { nodes { id } } }", variants))
	ids := make([]string, variants)
	for i := range ids {
		ids[i] = made.text(fmt.Sprintf("product.variants.nodes.%d.id", i))
	}
	return ids
}

func couponCode(operationsDone int) string {
	return fmt.Sprint("ROUND", operationsDone/operationsPerCoupon)
}

// stockShop makes the catalogue and the shoppers, through the API.
func (s *stage) stockShop(ctx context.Context) error {
	s.arrange(ctx, "createWebhook", object{"url": s.receiver.URL, "eventTypes": hookedEvents}, "")
	for i := range products {
		s.plentiful = append(s.plentiful, s.addProduct(ctx, fmt.Sprint("plentiful-", i), variantsPerProduct, plenty)...)
	}
	s.hot = s.addProduct(ctx, "hot", 1, plenty)[0]
	s.arrange(ctx, "createFlashSale", object{
		"variantId": s.hot, "price": dollars(priceCents / 2), "quantity": 10 + s.operations/operationsPerSaleUnit,
		"startsAt": time.Now().Add(-time.Hour), "endsAt": time.Now().Add(time.Hour + s.timeout),
	}, "")
	for done := 0; done <= s.operations; done += operationsPerCoupon {
		s.arrange(ctx, "createCoupon", object{
			"code": couponCode(done), "percentOff": "10", "requiresClaim": true, "totalLimit": claimsPerCoupon, "perCustomerLimit": 1,
		}, "")
	}

	for number := 1; number <= s.clients; number++ {
		c := &shopper{stage: s, number: number}
		if number%accountOneIn == 0 {
			session := s.must(ctx, request{query: mutationText("registerCustomer", "token customer { id }"), variables: object{
				"input": object{"email": c.email(), "password": "the fault suite's password"},
			}})
			c.token, c.customerID = session.text("token"), session.text("customer.id")
		} else {
			c.token = s.must(ctx, request{query: "mutation { it: createGuestSession { userErrors { code retryable } token } }"}).text("token")
		}
		c.scarce.id, c.scarce.initial.number = s.addProduct(ctx, fmt.Sprint("scarce-", number), 1, scarceStock)[0], scarceStock
		s.shoppers = append(s.shoppers, c)
	}
	return nil
}
