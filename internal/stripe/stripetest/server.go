// Package stripetest is a stateful fake of the part of Stripe that the shop uses.
// Give the shop [Server.URL], [APIKey] and [WebhookSecret], then play the others:
//
//	hold := fake.Next(stripetest.CreateIntent).HoldResponse()
//	go startPayment()
//	hold.Wait()                                // the intent exists; the shop does not know yet
//	paid := fake.Pay(fake.Intents()[0].ID)     // the buyer
//	status, err := paid.Deliver(webhookURL)    // Stripe
//	hold.Release()
//
// Nothing happens by itself: every change records an [Event], and the test chooses
// which to deliver, when and how often. Amounts, currencies and statuses are
// spelled as Stripe spells them. The fake shares no code with the client, so that
// one mistake cannot be in both. It is safe for concurrent use.
package stripetest

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"sync"
)

// The only credentials that the fake accepts and signs with.
const (
	APIKey        = "sk_test_fake"
	WebhookSecret = "whsec_fake"
)

// Op is one API route.
type Op string

// The routes that the fake serves.
const (
	CreateIntent Op = "POST /v1/payment_intents"
	GetIntent    Op = "GET /v1/payment_intents/{id}"
	CancelIntent Op = "POST /v1/payment_intents/{id}/cancel"
	CreateRefund Op = "POST /v1/refunds"
	ListRefunds  Op = "GET /v1/refunds"
	ListDisputes Op = "GET /v1/disputes"
)

// Call is a request that the fake received.
type Call struct {
	Op     Op
	ID     string // from the path
	Form   url.Values
	Header http.Header
}

// T is as much of testing.TB as the fake needs.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// Server is one Stripe account, served on loopback until the test ends.
type Server struct {
	URL string

	t       T
	closing chan struct{}

	mu              sync.Mutex
	intents         []*Intent
	refunds         []*Refund
	disputes        []*Dispute
	events          []Event
	calls           []Call
	hooks           []*Hook
	keys            map[string]*keyRecord
	newRefundStatus string
}

// New starts a fake.
func New(t T) *Server {
	s := &Server{t: t, closing: make(chan struct{}), keys: map[string]*keyRecord{}, newRefundStatus: "succeeded"}
	mux := http.NewServeMux()
	for op, run := range map[Op]func(Call) reply{
		CreateIntent: s.createIntent,
		GetIntent:    s.getIntent,
		CancelIntent: s.cancelIntent,
		CreateRefund: s.createRefund,
		ListRefunds:  s.listRefunds,
		ListDisputes: s.listDisputes,
	} {
		mux.HandleFunc(string(op), func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, op, run) })
	}
	server := httptest.NewServer(mux)
	s.URL = server.URL
	t.Cleanup(func() {
		close(s.closing)
		server.Close()
	})
	return s
}

// Calls returns the authenticated requests to op so far, oldest first.
func (s *Server) Calls(op Op) []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.calls), func(c Call) bool { return c.Op != op })
}

// serve ignores the request's context: Stripe finishes a call whose caller has left.
func (s *Server) serve(w http.ResponseWriter, r *http.Request, op Op, run func(Call) reply) {
	if r.Header.Get("Authorization") != "Bearer "+APIKey {
		failure(http.StatusUnauthorized).write(w)
		return
	}
	if err := r.ParseForm(); err != nil {
		invalid("", "", err.Error()).write(w)
		return
	}
	call := Call{Op: op, ID: r.PathValue("id"), Form: r.Form, Header: r.Header}
	hook := s.receive(call)
	defer hook.running.Done()

	if hook.fault == reject {
		hook.hit(call)
		failure(hook.status).write(w)
		return
	}
	answer, answered := s.claimKey(call)
	if hook.fault == holdRequest {
		hook.hold(call)
	}
	if !answered {
		answer = s.execute(call, run, hook.fault == failAfterEffect)
	}
	switch hook.fault {
	case holdResponse:
		hook.hold(call)
	case failAfterEffect:
		hook.hit(call)
	case dropResponse:
		hook.hit(call)
		answer.breakOff(w)
	}
	answer.write(w)
}

func (s *Server) execute(call Call, run func(Call) reply, thenFail bool) reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	answer := run(call)
	if thenFail {
		answer = failure(http.StatusInternalServerError)
	}
	s.finishKey(call, answer)
	return answer
}

func newID(prefix string) string { return prefix + "_" + rand.Text() }

func mustJSON(v any) []byte {
	encoded, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return encoded
}
