package payment

import (
	"context"

	"oncecart/models"
)

// Pretend is the provider of test payments. It moves no money and keeps nothing: a payment is pending
// until the shop says otherwise, and every refund succeeds.
type Pretend struct{}

// Start implements Provider.
func (p Pretend) Start(ctx context.Context, req StartRequest) (Payment, error) {
	return p.Lookup(ctx, "test_"+req.PaymentID)
}

// Lookup implements Provider.
func (Pretend) Lookup(_ context.Context, reference string) (Payment, error) {
	return Payment{Reference: reference, State: models.PaymentStatePending, ClientSecret: reference + "_secret"}, nil
}

// Cancel implements Provider.
func (Pretend) Cancel(_ context.Context, reference string) (Payment, error) {
	return Payment{Reference: reference, State: models.PaymentStateCancelled}, nil
}

// Refund implements Provider.
func (Pretend) Refund(_ context.Context, req RefundRequest) (Refund, error) {
	return Refund{
		Reference: "test_" + req.RefundID, PaymentReference: req.PaymentReference, ID: req.RefundID,
		State: models.RefundStatusSucceeded, Amount: req.Amount,
	}, nil
}

// Refunds implements Provider.
func (Pretend) Refunds(context.Context, string) ([]Refund, error) { return nil, nil }

// Disputes implements Provider.
func (Pretend) Disputes(context.Context, string) ([]Dispute, error) { return nil, nil }
