// Package models holds the shop's rows, its API inputs and its pure rules. It does no I/O.
package models

import (
	"fmt"
	"strings"
	"time"
)

// UserError is one reason for a refusal. Its message is safe to show to the caller.
type UserError struct {
	Code         ErrorCode `json:"code"`
	Message      string    `json:"message"`
	Field        []string  `json:"field,omitempty"`
	VariantID    *ID       `json:"variantId,omitempty"`
	RetryAfterMs *int32    `json:"-"`
}

// Retryable reports whether the same request may yet succeed.
func (e UserError) Retryable() bool {
	switch e.Code {
	case ErrorCodeInProgress, ErrorCodeOutcomeUnknown, ErrorCodeBusy, ErrorCodeRateLimited:
		return true
	default:
		return false
	}
}

// Refusal is an expected "no". Any other error is a fault, and its text never reaches a client.
type Refusal []UserError

// Refuse makes a refusal with one reason.
func Refuse(code ErrorCode, format string, args ...any) Refusal {
	return Refusal{{Code: code, Message: fmt.Sprintf(format, args...)}}
}

// NotFound refuses an id that names nothing the caller may see.
func NotFound(what string) Refusal { return Refuse(ErrorCodeNotFound, "There is no such %s.", what) }

// At names the input at fault by its path of field names and list indexes.
func (r Refusal) At(path ...any) Refusal {
	r[0].Field = make([]string, len(path))
	for i, step := range path {
		r[0].Field[i] = fmt.Sprint(step)
	}
	return r
}

// For names the variant at fault.
func (r Refusal) For(variantID int64) Refusal {
	r[0].VariantID = new(KindVariant.ID(variantID))
	return r
}

// RetryAfter tells the client how long to wait.
func (r Refusal) RetryAfter(wait time.Duration) Refusal {
	r[0].RetryAfterMs = new(int32(wait.Milliseconds()))
	return r
}

// Final reports whether the shop's state gave this answer. Such an answer is stored and replayed:
// a late duplicate must not succeed after the buyer was told no.
func (r Refusal) Final() bool {
	for _, e := range r {
		if e.Code == ErrorCodeInvalidInput || e.Retryable() {
			return false
		}
	}
	return true
}

// Err is nil for a refusal with no reasons.
func (r Refusal) Err() error {
	if len(r) == 0 {
		return nil
	}
	return r
}

func (r Refusal) Error() string {
	messages := make([]string, len(r))
	for i, e := range r {
		messages[i] = e.Message
	}
	return strings.Join(messages, " ")
}

// AccessError says that the caller may not ask at all. It is a top-level GraphQL error.
type AccessError struct{ Code, Message string }

func (e AccessError) Error() string { return e.Message }

// The ways in which a caller fails to say who it is.
var (
	ErrNoToken = AccessError{"UNAUTHENTICATED",
		`Send a token as "Authorization: Bearer TOKEN". createGuestSession and login give one.`}
	ErrBadToken = AccessError{"UNAUTHENTICATED", "The token is not valid, or its session has ended. Sign in again."}
)
