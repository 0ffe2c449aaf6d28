package stripetest

import "slices"

// Dispute is a chargeback of an intent.
type Dispute struct {
	ID                  string               `json:"id"`
	Object              string               `json:"object"`
	IntentID            string               `json:"payment_intent"`
	Status              string               `json:"status"`
	Amount              int64                `json:"amount"`
	Currency            string               `json:"currency"`
	Reason              string               `json:"reason"`
	BalanceTransactions []BalanceTransaction `json:"balance_transactions"`
}

// BalanceTransaction is money that left the account, if negative, or came back.
type BalanceTransaction struct {
	Amount int64 `json:"amount"`
}

// Disputes returns an intent's disputes, oldest first.
func (s *Server) Disputes(intentID string) []Dispute {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.disputesOf(s.mustIntent(intentID))
}

// OpenDispute charges back a paid intent. The dispute's id is either event's ObjectID.
func (s *Server) OpenDispute(intentID string, amount int64) (created, fundsWithdrawn Event) {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	intent := s.mustIntent(intentID)
	s.require(intent.Status == "succeeded", "intent %s is not paid", intentID)
	dispute := &Dispute{
		ID: newID("dp"), Object: "dispute", IntentID: intent.ID, Status: "needs_response",
		Amount: amount, Currency: intent.Currency, Reason: "fraudulent", BalanceTransactions: []BalanceTransaction{},
	}
	s.disputes = append(s.disputes, dispute)
	created = s.record("charge.dispute.created", dispute.ID, dispute)
	dispute.BalanceTransactions = []BalanceTransaction{{-amount}}
	return created, s.record("charge.dispute.funds_withdrawn", dispute.ID, dispute)
}

// WinDispute closes a dispute for the shop.
func (s *Server) WinDispute(id string) (closed, fundsReinstated Event) {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	dispute, closed := s.closeDispute(id, "won")
	dispute.BalanceTransactions = []BalanceTransaction{{-dispute.Amount}, {dispute.Amount}}
	return closed, s.record("charge.dispute.funds_reinstated", id, dispute)
}

// LoseDispute closes a dispute for the buyer.
func (s *Server) LoseDispute(id string) Event {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	_, closed := s.closeDispute(id, "lost")
	return closed
}

func (s *Server) closeDispute(id, status string) (*Dispute, Event) {
	s.t.Helper()
	dispute := find(s.disputes, func(d *Dispute) bool { return d.ID == id && d.Status == "needs_response" })
	s.require(dispute != nil, "no open dispute %q", id)
	dispute.Status = status
	return dispute, s.record("charge.dispute.closed", id, dispute)
}

func (s *Server) listDisputes(call Call) reply {
	intent := s.findIntent(call.Form.Get("payment_intent"))
	if intent == nil {
		return noSuchIntent(call.Form.Get("payment_intent"))
	}
	return page(call, s.disputesOf(intent), func(d Dispute) string { return d.ID })
}

func (s *Server) disputesOf(intent *Intent) []Dispute {
	return copies(s.disputes, func(d *Dispute) bool { return d.IntentID == intent.ID })
}

func (s *Server) chargedBack(intent *Intent) bool {
	return slices.ContainsFunc(s.disputesOf(intent), func(d Dispute) bool { return d.Status != "won" })
}
