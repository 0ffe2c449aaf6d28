// Package broker publishes events to a NATS JetStream stream.
package broker

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"oncecart/models"
)

const (
	// timeout is for a whole batch to be stored.
	timeout = 10 * time.Second
	// A stream that we create keeps these. One that exists is left as it is.
	maxAge          = 7 * 24 * time.Hour
	duplicateWindow = 2 * time.Minute
)

var streamSyntax = regexp.MustCompile(`^[\w-]+$`)

// Publisher is for one goroutine at a time.
type Publisher struct {
	conn   *nats.Conn
	stream string
	// session is nil until the stream is known to exist, and again after any failure.
	session jetstream.JetStream
}

// Open does not need NATS to answer: it keeps connecting in the background. Subjects begin with the stream's name.
func Open(url, stream string) (*Publisher, error) {
	if !streamSyntax.MatchString(stream) {
		return nil, fmt.Errorf("the stream's name must be letters, digits, dashes and underscores, not %q", stream)
	}
	conn, err := nats.Connect(url, nats.Name("oncecart"), nats.FlusherTimeout(timeout),
		nats.RetryOnFailedConnect(true), nats.MaxReconnects(-1), nats.ReconnectWait(500*time.Millisecond), nats.IgnoreAuthErrorAbort(),
		nats.ReconnectBufSize(-1)) // the outbox is the buffer
	if err != nil {
		// The library's own text quotes the URL, which may hold a password.
		return nil, errors.New("the URL must be like nats://user:password@host:4222 or tls://host:4222, or several with commas between")
	}
	return &Publisher{conn: conn, stream: stream}, nil
}

// Close ends the connection.
func (p *Publisher) Close() { p.conn.Close() }

// Publish returns nil once the stream has stored every event, or knows it as a duplicate.
func (p *Publisher) Publish(ctx context.Context, events []models.CloudEvent) error {
	if !p.conn.IsConnected() {
		return errors.Join(errors.New("NATS is not connected"), p.conn.LastError())
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if p.session == nil {
		if err := p.findStream(ctx); err != nil {
			return fmt.Errorf("the stream %s: %w", p.stream, err)
		}
	}
	err := p.publish(ctx, events)
	if err != nil {
		p.session.CleanupPublisher()
		p.session = nil
	}
	return err
}

func (p *Publisher) findStream(ctx context.Context) error {
	session, err := jetstream.New(p.conn)
	if err != nil {
		return err
	}
	if _, err = session.Stream(ctx, p.stream); errors.Is(err, jetstream.ErrStreamNotFound) {
		_, err = session.CreateStream(ctx, jetstream.StreamConfig{
			Name: p.stream, Subjects: []string{p.stream + ".>"}, MaxAge: maxAge, Duplicates: duplicateWindow,
		})
	}
	if err == nil {
		p.session = session
	}
	return err
}

func (p *Publisher) publish(ctx context.Context, events []models.CloudEvent) (err error) {
	receipts := make([]jetstream.PubAckFuture, len(events))
	contentType := []string{models.CloudEventMediaType}
	for i, event := range events {
		receipts[i], err = p.session.PublishMsgAsync(&nats.Msg{
			Subject: p.stream + "." + event.Type, Data: event.JSON(),
			Header: nats.Header{jetstream.MsgIDHeader: {event.ID}, "Content-Type": contentType},
		}, jetstream.WithRetryAttempts(0)) // a retry of one would pass the others
		if err != nil {
			return err
		}
	}
	select {
	case <-p.session.PublishAsyncComplete():
	case <-ctx.Done():
		return fmt.Errorf("waiting for NATS: %w", ctx.Err())
	}
	for _, receipt := range receipts {
		select {
		case <-receipt.Ok():
		case err := <-receipt.Err():
			return err
		}
	}
	return nil
}
