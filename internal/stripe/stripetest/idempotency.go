package stripetest

import (
	"maps"
	"net/http"
)

type keyRecord struct {
	request string
	answer  *reply // nil while the first request runs
}

// IdempotencyKey is the key that the call carried, if any.
func (c Call) IdempotencyKey() string { return c.Header.Get("Idempotency-Key") }

// ForgetKeys drops the finished idempotency keys, as Stripe may after 24 hours.
func (s *Server) ForgetKeys() {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.keys, func(_ string, record *keyRecord) bool { return record.answer != nil })
}

// claimKey answers for a key that is already taken, or else takes it.
func (s *Server) claimKey(call Call) (answer reply, answered bool) {
	key := call.IdempotencyKey()
	if key == "" {
		return reply{}, false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	request := string(call.Op) + " " + call.ID + " " + call.Form.Encode()
	record, taken := s.keys[key]
	switch {
	case !taken:
		s.keys[key] = &keyRecord{request: request}
		return reply{}, false
	case record.answer == nil:
		return failure(http.StatusConflict), true
	case record.request != request:
		return apiError{Type: "idempotency_error", Message: "this key was first used with other parameters"}.reply(http.StatusBadRequest), true
	}
	return *record.answer, true
}

// finishKey keeps the answer for replay, errors too. Stripe would not keep one
// that failed validation, but would refuse the same request the same way.
func (s *Server) finishKey(call Call, answer reply) {
	if key := call.IdempotencyKey(); key != "" {
		answer.replayed = true
		s.keys[key].answer = &answer
	}
}
