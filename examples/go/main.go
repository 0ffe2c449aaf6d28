// Checkout buys one mug from a demo shop, exactly once, however many answers are lost on the way.
//
//	go generate && go run . http://127.0.0.1:8080/graphql
package main

//go:generate go tool genqlient

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/Khan/genqlient/graphql"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: checkout URL")
	}
	if err := checkout(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func checkout(ctx context.Context, url string) error {
	shopper := &session{}
	client := graphql.NewClient(url, shopper)

	found, err := untilFinal(func() (*FindProductResponse, error) { return FindProduct(ctx, client, "enamel-mug") }, nil)
	if err != nil {
		return err
	} else if found.Product == nil {
		return errors.New("the shop has no enamel-mug: start it with --demo")
	}

	started, err := untilFinal(
		func() (*StartSessionResponse, error) { return StartSession(ctx, client) },
		func(r *StartSessionResponse) []Refusal { return r.CreateGuestSession.UserErrors })
	if err != nil {
		return err
	}
	shopper.token = *started.CreateGuestSession.Token

	// The one rule: the key is made here, once for the action, and not inside the function that is retried.
	input := PlaceOrderInput{
		ClientMutationId: rand.Text(),
		Lines:            []LineInput{{VariantId: found.Product.Variants.Nodes[0].Id, Quantity: 1}},
		Email:            new("buyer@example.com"),
		ShippingAddress:  &AddressInput{Name: "Buyer", Line1: "1 Example Street", City: "Springfield", CountryCode: "US"},
	}
	placed, err := untilFinal(
		func() (*PlaceOrderResponse, error) { return PlaceOrder(ctx, client, input) },
		func(r *PlaceOrderResponse) []Refusal { return r.PlaceOrder.UserErrors })
	if err != nil {
		return err
	}
	order := placed.PlaceOrder.Order
	fmt.Printf("Order %s: %s %s, replayed: %t\n", order.Number, order.Total.Amount, order.Total.CurrencyCode, placed.PlaceOrder.Replayed)
	return nil
}

// session sends the shopper's token, once there is one.
type session struct{ token string }

func (s *session) Do(request *http.Request) (*http.Response, error) {
	if s.token != "" {
		request.Header.Set("Authorization", "Bearer "+s.token)
	}
	return (&http.Client{Timeout: 10 * time.Second}).Do(request)
}
