package payment

import "oncecart/models"

// Payment is the provider's view of one attempt to collect money.
type Payment struct {
	Reference string
	// ID is empty unless this shop started the payment.
	ID string
	// State is never FAILED. SUCCEEDED and CANCELLED are final, and PROCESSING can fall back to PENDING.
	State models.PaymentState
	// AmountReceived and Currency are what really arrived, which can differ from what was asked for.
	AmountReceived int64
	Currency       string
	// ClientSecret lets a client complete the payment. Give it to the buyer only, and never log it. It is empty in a Notice.
	ClientSecret string
}

// Refund is the provider's view of money going back to a buyer, in its payment's currency.
type Refund struct {
	Reference        string
	PaymentReference string
	// ID is empty unless this shop asked for the refund. One made in the provider's dashboard has none.
	ID string
	// State is final only when FAILED: a bank can return a refund that has succeeded.
	State         models.RefundStatus
	Amount        int64
	FailureReason string // in the provider's words
}

// Dispute is the provider's view of a buyer's challenge to a payment.
type Dispute struct {
	models.Dispute
	PaymentReference string
}

// Notice is a verified webhook. At most one of its objects is set; with none, the event is no concern of this shop.
// Notices come late, out of order and more than once, and one fact can come under several event ids.
//
// A Payment is always this shop's. A Refund with no ID, or a Dispute, may belong to another shop on the same
// account. When its PaymentReference is unknown, look that payment up: it is this shop's if it has an ID.
type Notice struct {
	Payment *Payment
	Refund  *Refund
	Dispute *Dispute
}
