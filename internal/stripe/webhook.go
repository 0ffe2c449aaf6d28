package stripe

import (
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/stripe/stripe-go/v85/webhook"

	"oncecart/internal/payment"
)

// event leaves out api_version on purpose. An endpoint keeps the version it was
// made with, so the library's rule of refusing all but its own would lose every
// payment of an older account, and of any shop after an upgrade of the library.
type event struct {
	ID      string `json:"id"`
	Object  string `json:"object"`
	Type    string `json:"type"`
	Account string `json:"account"`
	Data    struct {
		Object json.RawMessage `json:"object"`
	} `json:"data"`
}

// ParseWebhook verifies a delivery and says what it means, without calling Stripe.
// The body must be the bytes as they were received. An error wraps
// payment.ErrBadSignature or payment.ErrUnreadableNotice.
func (c *Client) ParseWebhook(header http.Header, body []byte) (payment.Notice, error) {
	if err := webhook.ValidatePayload(body, header.Get("Stripe-Signature"), c.webhookSecret); err != nil {
		return payment.Notice{}, fmt.Errorf("%w: %w", payment.ErrBadSignature, err)
	}
	var e event
	if err := json.Unmarshal(body, &e); err != nil {
		return payment.Notice{}, fmt.Errorf("%w: %w", payment.ErrUnreadableNotice, err)
	}
	if e.Object != "event" {
		return payment.Notice{}, fmt.Errorf("%w: the endpoint must send snapshot events", payment.ErrUnreadableNotice)
	}
	var notice payment.Notice
	// A connected account's money is not the shop's, whatever its metadata claims.
	if e.Account != "" {
		return notice, nil
	}
	var err error
	switch e.Type {
	case "payment_intent.succeeded", "payment_intent.processing", "payment_intent.payment_failed", "payment_intent.canceled":
		notice.Payment, err = c.noticedPayment(e)
	case "refund.created", "refund.updated", "refund.failed", "charge.refund.updated":
		notice.Refund, err = c.noticedRefund(e)
	case "charge.dispute.created", "charge.dispute.updated", "charge.dispute.closed", fundsWithdrawn, fundsReinstated:
		notice.Dispute, err = noticedDispute(e)
	}
	if err != nil {
		return payment.Notice{}, fmt.Errorf("%w: %s %s: %w", payment.ErrUnreadableNotice, e.Type, e.ID, err)
	}
	return notice, nil
}

const (
	fundsWithdrawn  = "charge.dispute.funds_withdrawn"
	fundsReinstated = "charge.dispute.funds_reinstated"
)

// noticedPayment is nil for a payment that this shop did not start.
func (c *Client) noticedPayment(e event) (*payment.Payment, error) {
	paid, err := c.decodePayment(e.Data.Object)
	if err != nil || paid.ID == "" {
		return nil, err
	}
	paid.ClientSecret = ""
	return &paid, nil
}

// noticedRefund is nil for a charge with no PaymentIntent, which cannot be ours.
func (c *Client) noticedRefund(e event) (*payment.Refund, error) {
	refund, err := c.decodeRefund(e.Data.Object)
	if err != nil || refund.PaymentReference == "" {
		return nil, err
	}
	return &refund, nil
}

// noticedDispute is nil for a charge with no PaymentIntent, which cannot be ours.
func noticedDispute(e event) (*payment.Dispute, error) {
	dispute, err := decodeDispute(e.Data.Object)
	if err != nil || dispute.PaymentReference == "" {
		return nil, err
	}
	// The event's type is proof too, should the object not list the movement yet.
	dispute.FundsReinstated = dispute.FundsReinstated || e.Type == fundsReinstated
	dispute.FundsWithdrawn = dispute.FundsWithdrawn || e.Type == fundsWithdrawn || dispute.FundsReinstated
	return &dispute, nil
}
