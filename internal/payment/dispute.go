package payment

// Dispute is a buyer's challenge to a payment, made through their bank.
type Dispute struct {
	Reference        string
	PaymentReference string
	State            DisputeState
	// Amount leaves out the provider's fees, and can be more or less than the payment.
	Amount   int64
	Currency string
	Reason   string // in the provider's words
	// Book money from these two, not from State. Each only ever turns true, so
	// reports in any order can be merged with OR.
	FundsWithdrawn  bool
	FundsReinstated bool
}

// DisputeState is how far a dispute has come. Of two reports that disagree,
// believe the state that is declared later here.
type DisputeState string

const (
	// DisputeInquiry is a question from the bank, which may become a dispute.
	DisputeInquiry DisputeState = "INQUIRY"
	// DisputeDropped ended without a chargeback.
	DisputeDropped DisputeState = "DROPPED"
	// DisputeOpen waits for evidence or for the bank's decision.
	DisputeOpen DisputeState = "OPEN"
	// DisputeLost was decided for the buyer.
	DisputeLost DisputeState = "LOST"
	// DisputeWon was decided for the shop.
	DisputeWon DisputeState = "WON"
)
