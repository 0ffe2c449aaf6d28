package stripe

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	stripego "github.com/stripe/stripe-go/v85"

	"oncecart/internal/payment"
	"oncecart/models"
)

// Start creates a PaymentIntent that offers the methods enabled in the dashboard.
func (c *Client) Start(ctx context.Context, req payment.StartRequest) (payment.Payment, error) {
	if req.PaymentID == "" || req.OrderID == "" {
		return payment.Payment{}, refuse(payment.Other, "a payment needs its own id and its order's")
	}
	amount, err := toStripeAmount(req.Amount, req.Currency)
	if err != nil {
		return payment.Payment{}, err
	}
	params := &stripego.PaymentIntentCreateParams{
		Amount:                  &amount,
		Currency:                new(strings.ToLower(req.Currency)),
		AutomaticPaymentMethods: &stripego.PaymentIntentCreateAutomaticPaymentMethodsParams{Enabled: new(true)},
		Metadata:                map[string]string{shopKey: c.shopID, orderKey: req.OrderID, paymentKey: req.PaymentID},
	}
	params.SetIdempotencyKey(c.idempotencyKey("payment", req.PaymentID))
	return call(ctx, c, func(ctx context.Context) (payment.Payment, error) {
		return c.paymentFromAnswer(c.api.V1PaymentIntents.Create(ctx, params))
	})
}

// Lookup retrieves a PaymentIntent.
func (c *Client) Lookup(ctx context.Context, reference string) (payment.Payment, error) {
	if reference == "" {
		return payment.Payment{}, errNoReference
	}
	return call(ctx, c, func(ctx context.Context) (payment.Payment, error) {
		return c.paymentFromAnswer(c.api.V1PaymentIntents.Retrieve(ctx, reference, nil))
	})
}

// Cancel cancels a PaymentIntent. It derives no key: cancelling twice is harmless,
// and a key would keep replaying a refusal after the intent became cancellable.
func (c *Client) Cancel(ctx context.Context, reference string) (payment.Payment, error) {
	if reference == "" {
		return payment.Payment{}, errNoReference
	}
	cancelled, err := call(ctx, c, func(ctx context.Context) (payment.Payment, error) {
		return c.paymentFromAnswer(c.api.V1PaymentIntents.Cancel(ctx, reference, nil))
	})
	if refusal, ok := errors.AsType[*payment.Refusal](err); ok && refusal.Reason == payment.WrongState {
		return c.Lookup(ctx, reference)
	}
	return cancelled, err
}

func (c *Client) paymentFromAnswer(intent *stripego.PaymentIntent, err error) (payment.Payment, error) {
	if err != nil {
		return payment.Payment{}, err
	}
	return c.decodePayment(intent.LastResponse.RawJSON)
}

// decodePayment reads API answers and webhooks alike. Like the other decoders it
// avoids the library's types, which fit only the library's own API version.
func (c *Client) decodePayment(object []byte) (payment.Payment, error) {
	var intent struct {
		ID             string            `json:"id"`
		Status         string            `json:"status"`
		AmountReceived int64             `json:"amount_received"`
		Currency       string            `json:"currency"`
		ClientSecret   string            `json:"client_secret"`
		Metadata       map[string]string `json:"metadata"`
	}
	if err := json.Unmarshal(object, &intent); err != nil {
		return payment.Payment{}, err
	}
	state := paymentState(intent.Status)
	if intent.ID == "" || intent.Status == "" || intent.Currency == "" || state == models.PaymentStateSucceeded && intent.AmountReceived <= 0 {
		return payment.Payment{}, errors.New("payment intent lacks its id, status, currency or amount received")
	}
	received, code := fromStripeAmount(intent.AmountReceived, intent.Currency)
	return payment.Payment{
		Reference:      intent.ID,
		ID:             c.ownID(intent.Metadata, paymentKey),
		State:          state,
		AmountReceived: received,
		Currency:       code,
		ClientSecret:   intent.ClientSecret,
	}, nil
}

func paymentState(status string) models.PaymentState {
	switch status {
	case "succeeded":
		return models.PaymentStateSucceeded
	case "canceled":
		return models.PaymentStateCancelled
	case "processing", "requires_capture":
		return models.PaymentStateProcessing
	}
	return models.PaymentStatePending
}
