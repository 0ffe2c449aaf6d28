package models

import (
	"strconv"
	"time"
)

// KeyRecord is an idempotency record as staff look it up, online or archived.
type KeyRecord struct {
	Mutation   string
	Status     OrderRequestStatus
	ObjectID   int64
	UserErrors []UserError `bun:"type:jsonb"`
	TraceID    string
	CreatedAt  time.Time
	Archived   bool
}

// ObjectNumber is the row of the object that the write made or concerned, if any.
func (r *KeyRecord) ObjectNumber() *string {
	if r.ObjectID == 0 {
		return nil
	}
	return new(strconv.FormatInt(r.ObjectID, 10))
}

// DatabaseSession is one that waits for a lock, or holds one that is waited for.
type DatabaseSession struct {
	Pid                  int32
	BlockedBy            []int32 `bun:",array"`
	Application          string
	State                *string
	Statement            string
	TransactionStartedAt *time.Time
	WaitingSince         *time.Time
	LockType             *string
	Table                *string
}
