package stripetest

import "net/http"

// Refund is a refund of an intent.
type Refund struct {
	ID            string            `json:"id"`
	Object        string            `json:"object"`
	IntentID      string            `json:"payment_intent"`
	Status        string            `json:"status"`
	Amount        int64             `json:"amount"`
	Currency      string            `json:"currency"`
	FailureReason string            `json:"failure_reason,omitempty"`
	Metadata      map[string]string `json:"metadata"`
}

// Refunds returns an intent's refunds, oldest first.
func (s *Server) Refunds(intentID string) []Refund {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.refundsOf(s.mustIntent(intentID))
}

// Refunded is the sum of an intent's refunds that have not failed.
func (s *Server) Refunded(intentID string) int64 {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.refunded(s.mustIntent(intentID))
}

// StartRefundsAs sets the status of new refunds: "succeeded", the default,
// "pending" or "failed".
func (s *Server) StartRefundsAs(status string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.newRefundStatus = status
}

// RefundInDashboard makes a refund that has no metadata. Its id is the event's ObjectID.
func (s *Server) RefundInDashboard(intentID string, amount int64) Event {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	answer := s.refund(s.mustIntent(intentID), amount, map[string]string{})
	s.require(answer.status == http.StatusOK, "refund refused: %s", answer.body)
	return s.events[len(s.events)-1]
}

// CompleteRefund lets a pending refund succeed.
func (s *Server) CompleteRefund(id string) Event {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	refund := s.findRefund(id)
	s.require(refund != nil && refund.Status == "pending", "no pending refund %q", id)
	refund.Status = "succeeded"
	return s.record("refund.updated", id, refund)
}

// FailRefund fails a refund, even one that had succeeded, and frees its amount.
func (s *Server) FailRefund(id string) Event {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	refund := s.findRefund(id)
	s.require(refund != nil && refund.Status != "failed", "no refund %q that can still fail", id)
	refund.Status, refund.FailureReason = "failed", "expired_or_canceled_card"
	s.record("refund.updated", id, refund)
	return s.record("refund.failed", id, refund)
}

func (s *Server) createRefund(call Call) reply {
	intent := s.findIntent(call.Form.Get("payment_intent"))
	if intent == nil {
		return noSuchIntent(call.Form.Get("payment_intent"))
	}
	if !call.Form.Has("amount") {
		return s.refund(intent, intent.AmountReceived-s.refunded(intent), call.metadata())
	}
	amount, refusal := call.amount(intent.Currency)
	if refusal != nil {
		return *refusal
	}
	return s.refund(intent, amount, call.metadata())
}

func (s *Server) refund(intent *Intent, amount int64, metadata map[string]string) reply {
	left := intent.AmountReceived - s.refunded(intent)
	switch {
	case intent.Status != "succeeded":
		return invalid("", "", "the intent has no successful charge to refund")
	case s.chargedBack(intent):
		return invalid("charge_disputed", "", "the charge has been charged back")
	case left == 0:
		return invalid("charge_already_refunded", "", "the charge is already refunded")
	case amount > left:
		return invalid("", "amount", "the amount is more than is left of the charge")
	}
	refund := &Refund{
		ID: newID("re"), Object: "refund", IntentID: intent.ID, Status: s.newRefundStatus,
		Amount: amount, Currency: intent.Currency, Metadata: metadata,
	}
	s.refunds = append(s.refunds, refund)
	s.record("refund.created", refund.ID, refund)
	return success(refund)
}

func (s *Server) listRefunds(call Call) reply {
	intent := s.findIntent(call.Form.Get("payment_intent"))
	if intent == nil {
		return noSuchIntent(call.Form.Get("payment_intent"))
	}
	return page(call, s.refundsOf(intent), func(r Refund) string { return r.ID })
}

func (s *Server) findRefund(id string) *Refund {
	return find(s.refunds, func(r *Refund) bool { return r.ID == id })
}

func (s *Server) refundsOf(intent *Intent) []Refund {
	return copies(s.refunds, func(r *Refund) bool { return r.IntentID == intent.ID })
}

func (s *Server) refunded(intent *Intent) (sum int64) {
	for _, refund := range s.refundsOf(intent) {
		if refund.Status != "failed" {
			sum += refund.Amount
		}
	}
	return sum
}
