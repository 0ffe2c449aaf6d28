package models

import "time"

// IdempotencyRecord is what became of one key. It holds ids and errors, not a rendered answer, so
// that a replay shows objects as they are now.
type IdempotencyRecord struct {
	CallerID    int64  `bun:",pk"`
	Key         string `bun:",pk"`
	Scope       string `bun:",pk"`
	Fingerprint []byte
	Status      OrderRequestStatus
	ObjectID    int64
	Errors      Refusal `bun:"type:jsonb"`
	TraceID     string
	CreatedAt   time.Time
}

// Payload is the part that all idempotent mutations' answers share.
type Payload struct {
	ClientMutationID string
	Replayed         bool
	UserErrors       []UserError
}

// MutationPayload is any type that embeds Payload.
type MutationPayload interface{ Common() Payload }

// Common is the part that all payloads share.
func (p Payload) Common() Payload { return p }
