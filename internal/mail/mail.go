// Package mail sends plain-text mail. It queues nothing: call it from a job, never inside a transaction.
package mail

import (
	"context"
	"errors"
	"fmt"
	"io"
)

// ErrRejected means that the recipient's address was refused for good, so trying again is of no use.
var ErrRejected = errors.New("the recipient was rejected")

// Message is one mail to one person.
type Message struct {
	To, Subject, Text string
	// ID, if set, goes into the Message-ID, by which mailboxes can drop a mail that a retry sent twice.
	// It may hold letters, digits, dots, hyphens and underscores.
	ID string
}

// Sender delivers mail. Its errors name no recipient, so they can be logged.
type Sender interface {
	Send(ctx context.Context, message Message) error
}

// Printer shows mail instead of delivering it.
type Printer struct{ Out io.Writer }

// Send implements Sender.
func (p Printer) Send(_ context.Context, message Message) error {
	_, err := fmt.Fprintf(p.Out, "\n--- Mail to %s: %s ---\n%s\n--- End of mail ---\n", message.To, message.Subject, message.Text)
	return err
}
