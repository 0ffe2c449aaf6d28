package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"time"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/Shopify/toxiproxy/v2/stream"
	"github.com/Shopify/toxiproxy/v2/toxics"
	"github.com/rs/zerolog"

	"oncecart/internal/localdb/localdbtest"
)

// wire carries one server's connections to PostgreSQL through toxiproxy, and can trap a COMMIT on any of them.
type wire struct {
	*localdbtest.Proxy
	trap atomic.Pointer[trap]
}

// A trap lies in wait for one write's COMMIT.
type trap struct {
	// direction is upstream to strike before PostgreSQL has the COMMIT, and downstream to strike at its answer.
	direction stream.Direction
	sprung    chan struct{}
	// If release is set the connection is not cut, but hangs until this is closed.
	release <-chan struct{}
}

const toxicName = "commit"

func init() { toxics.Register(toxicName, new(commitToxic)) }

func newWire(databaseURL string) (_ *wire, err error) {
	w := new(wire)
	api := toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop())
	proxy := toxiproxy.NewProxy(api, "postgres", "", "")
	for _, direction := range []stream.Direction{stream.Upstream, stream.Downstream} {
		added, err := proxy.Toxics.AddToxicJson(strings.NewReader(fmt.Sprintf(`{"type": %q, "stream": %q}`, toxicName, direction)))
		if err != nil {
			return nil, err
		}
		*added.Toxic.(*commitToxic) = commitToxic{w, direction}
	}

	// Toxiproxy's own loop dials only TCP, and the private PostgreSQL has only a Unix socket.
	var links atomic.Int64
	w.Proxy, err = localdbtest.NewProxy(databaseURL, func(client, database net.Conn) {
		proxy.Toxics.StartLink(api, fmt.Sprint(links.Add(1)), client, database, stream.Upstream)
		proxy.Toxics.StartLink(api, fmt.Sprint(links.Add(1)), database, client, stream.Downstream)
	})
	return w, err
}

// set lays a trap. Its result waits for the trap to spring.
func (w *wire) set(direction stream.Direction, release <-chan struct{}) (wait func(context.Context) error) {
	t := &trap{direction: direction, sprung: make(chan struct{}), release: release}
	w.trap.Store(t)
	return func(ctx context.Context) error {
		select {
		case <-t.sprung:
			return nil
		case <-time.After(patience):
			return fmt.Errorf("no write's COMMIT was seen going %s", direction)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// commitToxic passes one direction of a connection on, until the wire's trap springs on it.
type commitToxic struct {
	wire      *wire
	direction stream.Direction
}

// Pipe implements toxics.Toxic. The toxic is never changed or removed, so nothing interrupts it.
func (c *commitToxic) Pipe(stub *toxics.ToxicStub) {
	for chunk := range stub.Input {
		if t := c.wire.trap.Load(); t != nil && t.direction == c.direction {
			if at := findCommit(chunk.Data, c.direction); at > 0 && c.wire.trap.CompareAndSwap(t, nil) {
				stub.Output <- &stream.StreamChunk{Data: chunk.Data[:at]}
				close(t.sprung)
				if t.release == nil {
					break
				}
				<-t.release
				chunk.Data = chunk.Data[at:]
			}
		}
		stub.Output <- chunk
	}
	stub.Close()
	for range stub.Input { // lets the link's reader finish
	}
}

var (
	// pgx names a prepared statement after its text. A Bind message has that name after its type, its length and an empty portal.
	commitHash = sha256.Sum256([]byte("COMMIT"))
	commitName = fmt.Appendf(nil, "\x00stmt_%x\x00", commitHash[:24])
	// A CommandComplete message is its type, its length and the command's tag.
	commitComplete = []byte("C\x00\x00\x00\x0bCOMMIT\x00")
	insertTag      = []byte("INSERT 0 ")
)

const messageHeaderBytes = 5

// findCommit is where the message of a write's COMMIT, or of its answer, begins. It is negative if there is none.
// A write sends its last statements, with its key's record, in one pipeline with the COMMIT.
func findCommit(data []byte, direction stream.Direction) int {
	at, sign := bytes.Index(data, commitName)-messageHeaderBytes, []byte(keyPrefix)
	if direction == stream.Downstream {
		at, sign = bytes.Index(data, commitComplete), insertTag
	}
	if at < 0 || !bytes.Contains(data[:at], sign) {
		return -1
	}
	return at
}
