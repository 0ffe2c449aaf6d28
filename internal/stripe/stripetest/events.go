package stripetest

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// Not the client library's version, just as a real endpoint's seldom is.
const endpointAPIVersion = "2024-10-28.acacia"

// Event is a webhook that has not been sent. A test may change a copy, or make its own.
type Event struct {
	ID         string
	Type       string
	APIVersion string
	Account    string // set on the events of a connected account
	ObjectID   string
	Object     json.RawMessage // as it was when the event happened

	signatureAge time.Duration
	wrongSecret  bool
}

// Events returns the events about one object, or all for "", oldest first.
func (s *Server) Events(objectID string) []Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.events), func(e Event) bool { return objectID != "" && e.ObjectID != objectID })
}

func (s *Server) record(eventType, objectID string, object any) Event {
	event := Event{ID: newID("evt"), Type: eventType, APIVersion: endpointAPIVersion, ObjectID: objectID, Object: mustJSON(object)}
	s.events = append(s.events, event)
	return event
}

// WithNewID is the same news as another event.
func (e Event) WithNewID() Event {
	e.ID = newID("evt")
	return e
}

// Stale is the event signed rightly, but ten minutes ago.
func (e Event) Stale() Event {
	e.signatureAge = 10 * time.Minute
	return e
}

// BadlySigned is the event signed with another secret.
func (e Event) BadlySigned() Event {
	e.wrongSecret = true
	return e
}

// Signed returns the header and the body of a delivery.
func (e Event) Signed() (http.Header, []byte) {
	envelope := map[string]any{
		"id": e.ID, "object": "event", "type": e.Type, "api_version": e.APIVersion,
		"livemode": false, "data": map[string]any{"object": e.Object},
	}
	if e.Account != "" {
		envelope["account"] = e.Account
	}
	secret := WebhookSecret
	if e.wrongSecret {
		secret = "whsec_wrong"
	}
	body := mustJSON(envelope)
	return sign(body, secret, time.Now().Add(-e.signatureAge)), body
}

// Deliver posts the event to url and returns the status of the answer.
func (e Event) Deliver(url string) (status int, err error) {
	header, body := e.Signed()
	request, err := http.NewRequest(http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	request.Header, request.Close = header, true // the server may be restarted between deliveries
	response, err := (&http.Client{Timeout: patience}).Do(request)
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}

// Sign returns the header of a valid delivery of any body.
func Sign(body []byte) http.Header { return sign(body, WebhookSecret, time.Now()) }

func sign(body []byte, secret string, at time.Time) http.Header {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(fmt.Appendf(nil, "%d.%s", at.Unix(), body))
	return http.Header{
		"Content-Type":     {"application/json; charset=utf-8"},
		"Stripe-Signature": {fmt.Sprintf("t=%d,v1=%x", at.Unix(), mac.Sum(nil))},
	}
}
