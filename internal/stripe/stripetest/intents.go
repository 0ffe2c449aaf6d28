package stripetest

import (
	"net/http"
	"strings"
)

// Intent is a PaymentIntent.
type Intent struct {
	ID             string            `json:"id"`
	Object         string            `json:"object"`
	Status         string            `json:"status"`
	Amount         int64             `json:"amount"`
	AmountReceived int64             `json:"amount_received"`
	Currency       string            `json:"currency"`
	ClientSecret   string            `json:"client_secret"`
	Metadata       map[string]string `json:"metadata"`
}

const awaitingBuyer = "requires_payment_method"

func (i *Intent) payable() bool { return i.Status == awaitingBuyer || i.Status == "processing" }

// Intents returns every intent, oldest first.
func (s *Server) Intents() []Intent {
	s.mu.Lock()
	defer s.mu.Unlock()
	return copies(s.intents, func(*Intent) bool { return true })
}

// Intent returns the intent that has this id or client secret. The controls that
// act on an intent take either too, since a buyer is given only the secret.
func (s *Server) Intent(id string) Intent {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	return *s.mustIntent(id)
}

// AddIntent makes an intent behind the shop's back, with any metadata.
func (s *Server) AddIntent(amount int64, currency string, metadata map[string]string) Intent {
	s.mu.Lock()
	defer s.mu.Unlock()
	return *s.addIntent(amount, currency, metadata)
}

// Pay pays an intent in full.
func (s *Server) Pay(id string) Event {
	s.t.Helper()
	intent := s.Intent(id)
	return s.PayWith(id, intent.Amount, intent.Currency)
}

// PayWith pays an intent as if someone had first changed its amount or currency.
func (s *Server) PayWith(id string, amount int64, currency string) Event {
	s.t.Helper()
	event, paid := s.pay(id, amount, currency)
	s.require(paid, "intent %s is already paid or cancelled", id)
	return event
}

// TryPay is Pay for a buyer who races a cancellation, and may lose.
func (s *Server) TryPay(id string) (event Event, paid bool) {
	s.t.Helper()
	intent := s.Intent(id)
	return s.pay(id, intent.Amount, intent.Currency)
}

// Process starts a slow payment, such as a bank debit, which cannot be cancelled.
// Pay or Decline ends it.
func (s *Server) Process(id string) Event {
	s.t.Helper()
	return s.moveIntent(id, "processing", "payment_intent.processing")
}

// Decline fails an attempt to pay. The intent stays payable.
func (s *Server) Decline(id string) Event {
	s.t.Helper()
	return s.moveIntent(id, awaitingBuyer, "payment_intent.payment_failed")
}

func (s *Server) pay(id string, amount int64, currency string) (Event, bool) {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	intent := s.mustIntent(id)
	if !intent.payable() {
		return Event{}, false
	}
	intent.Status, intent.Amount, intent.AmountReceived, intent.Currency = "succeeded", amount, amount, currency
	return s.record("payment_intent.succeeded", intent.ID, intent), true
}

func (s *Server) moveIntent(id, status, eventType string) Event {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	intent := s.mustIntent(id)
	s.require(intent.payable(), "intent %s is %s", id, intent.Status)
	intent.Status = status
	return s.record(eventType, intent.ID, intent)
}

func (s *Server) createIntent(call Call) reply {
	currency := call.Form.Get("currency")
	amount, refusal := call.amount(currency)
	switch {
	case len(currency) != 3 || currency != strings.ToLower(currency):
		return invalid("", "currency", "the currency must be three lower-case letters")
	case refusal != nil:
		return *refusal
	case amount < minimumCharge[currency]:
		return invalid("amount_too_small", "amount", "the amount is below the minimum charge")
	case amount > maxCharge:
		return invalid("amount_too_large", "amount", "the amount is above the maximum charge")
	}
	return success(s.addIntent(amount, currency, call.metadata()))
}

func (s *Server) getIntent(call Call) reply {
	intent := s.findIntent(call.ID)
	if intent == nil {
		return noSuchIntent(call.ID)
	}
	return success(intent)
}

func (s *Server) cancelIntent(call Call) reply {
	intent := s.findIntent(call.ID)
	if intent == nil {
		return noSuchIntent(call.ID)
	}
	if intent.Status != awaitingBuyer {
		return apiError{
			Type: invalidRequest, Code: "payment_intent_unexpected_state", Intent: intent,
			Message: "an intent that is " + intent.Status + " cannot be cancelled",
		}.reply(http.StatusBadRequest)
	}
	intent.Status = "canceled"
	s.record("payment_intent.canceled", intent.ID, intent)
	return success(intent)
}

func (s *Server) addIntent(amount int64, currency string, metadata map[string]string) *Intent {
	id := newID("pi")
	intent := &Intent{
		ID: id, Object: "payment_intent", Status: awaitingBuyer,
		Amount: amount, Currency: currency, ClientSecret: newID(id + "_secret"), Metadata: metadata,
	}
	s.intents = append(s.intents, intent)
	s.record("payment_intent.created", id, intent)
	return intent
}

func (s *Server) findIntent(id string) *Intent {
	return find(s.intents, func(i *Intent) bool { return i.ID == id })
}

func (s *Server) mustIntent(idOrSecret string) *Intent {
	s.t.Helper()
	intent := find(s.intents, func(i *Intent) bool { return i.ID == idOrSecret || i.ClientSecret == idOrSecret })
	s.require(intent != nil, "no intent %q", idOrSecret)
	return intent
}
