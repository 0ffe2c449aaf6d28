package stripetest

import (
	"net/http"
	"strconv"
)

type reply struct {
	status   int
	body     []byte
	replayed bool
}

type apiError struct {
	Type    string `json:"type"`
	Code    string `json:"code,omitempty"`
	Param   string `json:"param,omitempty"`
	Message string `json:"message"`
	// Stripe attaches the intent, with its client secret, to errors about its state.
	Intent *Intent `json:"payment_intent,omitempty"`
}

const invalidRequest = "invalid_request_error"

func success(object any) reply { return reply{status: http.StatusOK, body: mustJSON(object)} }

func (e apiError) reply(status int) reply {
	return reply{status: status, body: mustJSON(map[string]apiError{"error": e})}
}

func invalid(code, param, message string) reply {
	return apiError{Type: invalidRequest, Code: code, Param: param, Message: message}.reply(http.StatusBadRequest)
}

func noSuchIntent(id string) reply {
	return apiError{Type: invalidRequest, Code: "resource_missing", Message: "no such payment intent: " + id}.reply(http.StatusNotFound)
}

// failure is an error that has nothing to do with the request's parameters.
func failure(status int) reply {
	e := apiError{Type: invalidRequest, Message: http.StatusText(status)}
	switch {
	case status >= http.StatusInternalServerError:
		e.Type = "api_error"
	case status == http.StatusTooManyRequests:
		e.Code = "rate_limit"
	case status == http.StatusConflict:
		e.Code = "idempotency_key_in_use"
	}
	return e.reply(status)
}

func (r reply) write(w http.ResponseWriter) {
	r.writeHeader(w)
	_, _ = w.Write(r.body) // the caller may have left
}

// breakOff cuts the connection after the headers. Cut any sooner, Go's transport
// would resend the request by itself and the caller would never notice.
func (r reply) breakOff(w http.ResponseWriter) {
	r.writeHeader(w)
	_ = http.NewResponseController(w).Flush()
	panic(http.ErrAbortHandler)
}

func (r reply) writeHeader(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(r.body)))
	w.Header().Set("Request-Id", newID("req"))
	if r.replayed {
		w.Header().Set("Idempotent-Replayed", "true")
	}
	w.WriteHeader(r.status)
}
