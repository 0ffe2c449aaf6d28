// Package payment is what the shop asks of a payment provider, and what it
// hears back, in terms that name no provider.
//
// Amounts are ISO 4217 minor units and currencies are upper-case codes. An ID
// is ours; a reference is the provider's.
//
// Store a payment or a refund before the call that makes it, and call outside
// any transaction. A call ends with a result, with a [*Refusal], or with
// [ErrOutcomeUnknown]. After the last, send the same request again later: every
// method is safe to repeat, from any server.
package payment

import "context"

// Provider moves money.
type Provider interface {
	// Start opens a payment for the buyer to complete. A repeat returns the
	// first answer, whose state may be out of date, so use Lookup once the
	// reference is stored. A provider may forget the request after a day and
	// open another; the first, whose secret reached nobody, can never be paid.
	Start(ctx context.Context, req StartRequest) (Payment, error)

	// Lookup returns a payment as it is now.
	Lookup(ctx context.Context, reference string) (Payment, error)

	// Cancel stops a payment if it can still be stopped, and returns it as it
	// then is. Read its state: the buyer may have paid first.
	Cancel(ctx context.Context, reference string) (Payment, error)

	// Refund returns money, at most once for one RefundID however late the
	// repeat. A refund that the provider took on and could not deliver is a
	// result in state FAILED, not an error.
	Refund(ctx context.Context, req RefundRequest) (Refund, error)

	// Refunds lists all of a payment's refunds, whoever made them, oldest first.
	Refunds(ctx context.Context, paymentReference string) ([]Refund, error)

	// Disputes lists all of a payment's disputes, oldest first.
	Disputes(ctx context.Context, paymentReference string) ([]Dispute, error)
}

// StartRequest asks for a payment. The idempotency key derives from PaymentID,
// so a repeat must not change the other fields.
type StartRequest struct {
	PaymentID string
	OrderID   string
	Amount    int64
	Currency  string
}

// RefundRequest asks for a refund. The idempotency key derives from RefundID,
// so a repeat must not change the other fields.
type RefundRequest struct {
	RefundID         string
	PaymentReference string
	Amount           int64
	Currency         string // the payment's, which may not be the shop's
}
