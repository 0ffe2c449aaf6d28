package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"slices"
	"strconv"
	"strings"
	"time"
)

const maxHeaderLines = 100

// A request is a GraphQL request rendered ahead of time, with what its right answer looks like.
type request struct {
	bodyFormat string
	want       [][]byte
}

// newRequest takes the variables as JSON with fmt verbs, which send fills in unescaped. A right answer has status 200
// and contains every fragment in want. Fields come back in the order they were selected, so none needs decoding.
func newRequest(query, variablesFormat string, want ...string) *request {
	quoted, _ := json.Marshal(strings.Join(strings.Fields(query), " ")) // A string always encodes.
	r := &request{bodyFormat: `{"query":` + strings.ReplaceAll(string(quoted), "%", "%%") + `,"variables":` + variablesFormat + `}`}
	for _, fragment := range want {
		r.want = append(r.want, []byte(fragment))
	}
	return r
}

// A client is one persistent connection. It speaks just enough HTTP/1.1 by itself, because net/http's client, with
// two more goroutines for each connection, would take the cores from the server being measured.
type client struct {
	token  string // its customer's, for the operation to send or not
	conn   net.Conn
	host   string
	reader *bufio.Reader
	// Reused by every request.
	body, outgoing, answer []byte
}

// dial returns a client whose requests all fail after the deadline.
func dial(ctx context.Context, addr, token string, deadline time.Time) (*client, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
	if err != nil {
		return nil, err
	}
	return &client{token: token, conn: conn, host: addr, reader: bufio.NewReader(conn)}, conn.SetDeadline(deadline)
}

// send returns the checked answer, which is valid until the next send. An empty token sends no credentials.
func (c *client) send(r *request, token string, variables ...any) ([]byte, error) {
	c.body = fmt.Appendf(c.body[:0], r.bodyFormat, variables...)
	c.outgoing = fmt.Appendf(c.outgoing[:0],
		"POST /graphql HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n", c.host, len(c.body))
	if token != "" {
		c.outgoing = fmt.Appendf(c.outgoing, "Authorization: Bearer %s\r\n", token)
	}
	c.outgoing = append(append(c.outgoing, "\r\n"...), c.body...)
	if _, err := c.conn.Write(c.outgoing); err != nil {
		return nil, err
	}

	status, length, err := c.readHeader()
	if err == nil {
		err = c.readBody(length)
	}
	if err != nil {
		return nil, fmt.Errorf("read the answer: %w", err)
	}
	if status != http.StatusOK {
		return nil, fmt.Errorf("status %d: %s", status, c.answer)
	}
	for _, fragment := range r.want {
		if !bytes.Contains(c.answer, fragment) {
			return nil, fmt.Errorf("the answer lacks %s: %s", fragment, c.answer)
		}
	}
	return c.answer, nil
}

// readHeader returns a length of -1 when none is given.
func (c *client) readHeader() (status, length int, err error) {
	length = -1
	for range maxHeaderLines {
		line, err := c.reader.ReadSlice('\n')
		if err != nil {
			return 0, 0, err
		}
		line = bytes.TrimSpace(line)
		if len(line) == 0 {
			return status, length, nil
		}
		if rest, ok := bytes.CutPrefix(line, []byte("HTTP/1.1 ")); ok {
			code, _, _ := bytes.Cut(rest, []byte(" "))
			status, err = strconv.Atoi(string(code))
		} else if value, ok := bytes.CutPrefix(line, []byte("Content-Length: ")); ok {
			length, err = strconv.Atoi(string(value))
		}
		if err != nil {
			return 0, 0, err
		}
	}
	return 0, 0, errors.New("too many header lines")
}

func (c *client) readBody(length int) error {
	if length >= 0 {
		c.answer = slices.Grow(c.answer[:0], length)[:length]
		_, err := io.ReadFull(c.reader, c.answer)
		return err
	}
	// Go's server sends an answer of over 2 KB in chunks.
	answer := bytes.NewBuffer(c.answer[:0])
	if _, err := answer.ReadFrom(httputil.NewChunkedReader(c.reader)); err != nil {
		return err
	}
	c.answer = answer.Bytes()
	_, err := c.reader.Discard(len("\r\n"))
	return err
}

// stringField returns the first string field of that name in an answer. The value must need no escapes.
func stringField(answer []byte, name string) string {
	_, rest, _ := bytes.Cut(answer, []byte(`"`+name+`":"`))
	value, _, _ := bytes.Cut(rest, []byte(`"`))
	return string(value)
}
