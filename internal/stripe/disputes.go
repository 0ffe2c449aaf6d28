package stripe

import (
	"context"
	"encoding/json"
	"errors"

	stripego "github.com/stripe/stripe-go/v85"

	"oncecart/internal/payment"
	"oncecart/models"
)

// Disputes reads every page of a PaymentIntent's disputes.
func (c *Client) Disputes(ctx context.Context, paymentReference string) ([]payment.Dispute, error) {
	if paymentReference == "" {
		return nil, errNoReference
	}
	params := &stripego.DisputeListParams{ListParams: fullPages(), PaymentIntent: &paymentReference}
	return call(ctx, c, func(ctx context.Context) ([]payment.Dispute, error) {
		return oldestFirst(ctx, c.api.V1Disputes.List(ctx, params), func(d *stripego.Dispute) (payment.Dispute, error) {
			return decodeDispute(d.LastResponse.RawJSON)
		})
	})
}

func decodeDispute(object []byte) (payment.Dispute, error) {
	var dispute struct {
		ID                  string `json:"id"`
		PaymentIntent       string `json:"payment_intent"`
		Status              string `json:"status"`
		Amount              int64  `json:"amount"`
		Currency            string `json:"currency"`
		Reason              string `json:"reason"`
		BalanceTransactions []struct {
			Amount int64 `json:"amount"`
		} `json:"balance_transactions"`
	}
	if err := json.Unmarshal(object, &dispute); err != nil {
		return payment.Dispute{}, err
	}
	if dispute.ID == "" || dispute.Amount <= 0 || dispute.Currency == "" {
		return payment.Dispute{}, errors.New("dispute lacks its id, amount or currency")
	}
	amount, _ := fromStripeAmount(dispute.Amount, dispute.Currency)
	decoded := payment.Dispute{PaymentReference: dispute.PaymentIntent, Dispute: models.Dispute{
		Reference: dispute.ID, State: disputeState(dispute.Status), Units: models.Money(amount), Reason: dispute.Reason,
	}}
	// These are in the currency the account settles in, so only their signs are of use.
	for _, movement := range dispute.BalanceTransactions {
		decoded.FundsWithdrawn = decoded.FundsWithdrawn || movement.Amount < 0
		decoded.FundsReinstated = decoded.FundsReinstated || movement.Amount > 0
	}
	return decoded, nil
}

func disputeState(status string) models.DisputeState {
	switch status {
	case "warning_needs_response", "warning_under_review":
		return models.DisputeStateInquiry
	case "warning_closed", "prevented", "charge_refunded":
		return models.DisputeStateDropped
	case "won":
		return models.DisputeStateWon
	case "lost":
		return models.DisputeStateLost
	}
	return models.DisputeStateOpen
}
