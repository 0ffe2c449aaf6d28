package payment

// Refund is the provider's view of money going back to a buyer.
type Refund struct {
	Reference        string
	PaymentReference string
	// ID is empty unless this shop asked for the refund. One made in the
	// provider's dashboard has none.
	ID            string
	State         RefundState
	Amount        int64
	Currency      string
	FailureReason string // in the provider's words
}

// RefundState is how far a refund has come. Of two reports that disagree,
// believe the state that is declared later here.
type RefundState string

const (
	// RefundPending is accepted, and counts against what is left to refund.
	RefundPending RefundState = "PENDING"
	// RefundSucceeded is sent. It is not final: the bank can still return it.
	RefundSucceeded RefundState = "SUCCEEDED"
	// RefundFailed is final. The money is back with the shop.
	RefundFailed RefundState = "FAILED"
)
