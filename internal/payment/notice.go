package payment

// Notice is a verified webhook. At most one of its objects is set; with none,
// the event is no concern of this shop and only needs acknowledging.
//
// Notices come late, out of order and more than once, and one fact can come
// under several event ids. Tell repeats by the object's reference and state.
//
// A Payment is always this shop's. A Refund with no ID, or a Dispute, may belong
// to another shop on the same account. When its PaymentReference is unknown,
// look that payment up: it is this shop's if it has an ID.
type Notice struct {
	EventID string // for logs
	Payment *Payment
	Refund  *Refund
	Dispute *Dispute
}
