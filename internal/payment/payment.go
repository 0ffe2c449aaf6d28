package payment

// Payment is the provider's view of one attempt to collect money.
type Payment struct {
	Reference string
	// ID and OrderID are empty unless this shop started the payment.
	ID      string
	OrderID string
	State   State
	// AmountReceived and Currency are what really arrived. Compare them with
	// the order: they can differ from what was asked for.
	AmountReceived int64
	Currency       string
	// ClientSecret lets a client complete the payment. Give it to the buyer
	// only, and never log it. It is empty in a Notice.
	ClientSecret string
}

// State is how far a payment has come. Succeeded and Cancelled are final.
type State string

const (
	// Pending waits for the buyer, who may try again after a declined card.
	Pending State = "PENDING"
	// Processing waits for a bank, perhaps for days. It can fall back to Pending.
	Processing State = "PROCESSING"
	// Succeeded means that the money has arrived.
	Succeeded State = "SUCCEEDED"
	// Cancelled means that it never will.
	Cancelled State = "CANCELLED"
)
