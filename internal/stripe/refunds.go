package stripe

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	stripego "github.com/stripe/stripe-go/v85"

	"oncecart/internal/payment"
	"oncecart/models"
)

// Refund looks for the refund before it creates one. The idempotency key alone
// would not do: Stripe may forget it after 24 hours, and until then replays even
// a 500 behind which the refund was made.
func (c *Client) Refund(ctx context.Context, req payment.RefundRequest) (payment.Refund, error) {
	if req.RefundID == "" || req.PaymentReference == "" {
		return payment.Refund{}, refuse(payment.Other, "a refund needs its own id and its payment's reference")
	}
	amount, err := toStripeAmount(req.Amount, req.Currency)
	if err != nil {
		return payment.Refund{}, err
	}

	earlier, err := c.Refunds(ctx, req.PaymentReference)
	if refusal, ok := errors.AsType[*payment.Refusal](err); ok {
		// A refusal to list does not show that no earlier try went through.
		return payment.Refund{}, outcomeUnknown(errors.New(refusal.Message))
	}
	if err != nil {
		return payment.Refund{}, err
	}
	if i := slices.IndexFunc(earlier, func(r payment.Refund) bool { return r.ID == req.RefundID }); i >= 0 {
		return earlier[i], nil
	}

	params := &stripego.RefundCreateParams{
		PaymentIntent: &req.PaymentReference,
		Amount:        &amount,
		Metadata:      map[string]string{shopKey: c.shopID, refundKey: req.RefundID},
	}
	params.SetIdempotencyKey(c.idempotencyKey("refund", req.RefundID))
	return call(ctx, c, func(ctx context.Context) (payment.Refund, error) {
		refund, err := c.api.V1Refunds.Create(ctx, params)
		if err != nil {
			return payment.Refund{}, err
		}
		return c.decodeRefund(refund.LastResponse.RawJSON)
	})
}

// Refunds reads every page of a PaymentIntent's refunds.
func (c *Client) Refunds(ctx context.Context, paymentReference string) ([]payment.Refund, error) {
	if paymentReference == "" {
		return nil, errNoReference
	}
	params := &stripego.RefundListParams{ListParams: fullPages(), PaymentIntent: &paymentReference}
	return call(ctx, c, func(ctx context.Context) ([]payment.Refund, error) {
		return oldestFirst(ctx, c.api.V1Refunds.List(ctx, params), func(r *stripego.Refund) (payment.Refund, error) {
			return c.decodeRefund(r.LastResponse.RawJSON)
		})
	})
}

func (c *Client) decodeRefund(object []byte) (payment.Refund, error) {
	var refund struct {
		ID            string            `json:"id"`
		PaymentIntent string            `json:"payment_intent"`
		Status        string            `json:"status"`
		Amount        int64             `json:"amount"`
		Currency      string            `json:"currency"`
		FailureReason string            `json:"failure_reason"`
		Metadata      map[string]string `json:"metadata"`
	}
	if err := json.Unmarshal(object, &refund); err != nil {
		return payment.Refund{}, err
	}
	if refund.ID == "" || refund.Amount <= 0 || refund.Currency == "" {
		return payment.Refund{}, errors.New("refund lacks its id, amount or currency")
	}
	amount, _ := fromStripeAmount(refund.Amount, refund.Currency)
	return payment.Refund{
		Reference:        refund.ID,
		PaymentReference: refund.PaymentIntent,
		ID:               c.ownID(refund.Metadata, refundKey),
		State:            refundState(refund.Status),
		Amount:           amount,
		FailureReason:    refund.FailureReason,
	}, nil
}

func refundState(status string) models.RefundStatus {
	switch status {
	case "succeeded":
		return models.RefundStatusSucceeded
	case "failed", "canceled":
		return models.RefundStatusFailed
	}
	return models.RefundStatusPending
}
