package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// stream is a subscription by either transport.
type stream struct {
	t testing.TB
	// read waits for an answer. It gives "complete" at a proper end, and "broken" at any other.
	read func() string
}

// transports are the two ways to subscribe.
var transports = map[string]func(c client, query string, variables obj) stream{
	"websocket": func(c client, query string, variables obj) stream { return c.socket(nil).subscribe(query, variables) },
	"SSE":       client.eventStream,
}

func (s stream) next() answer {
	s.t.Helper()
	body := s.read()
	require.True(s.t, gjson.Valid(body), "the stream is %s", body)
	return answerOf(s.t, http.StatusOK, body)
}

func (s stream) ends(how string) {
	s.t.Helper()
	require.Equal(s.t, how, s.read())
}

// open is send with a body to encode. It leaves the response's body unread.
func (c client) open(method, urlQuery string, body any, header http.Header) *http.Response {
	c.t.Helper()
	text, err := json.Marshal(body)
	require.NoError(c.t, err)
	if body == nil {
		text = nil
	}
	response, err := c.send(method, urlQuery, text, header)
	require.NoError(c.t, err)
	return response
}

// exchange is open, with the response read.
func (c client) exchange(method, urlQuery string, body any, header http.Header) (answer, http.Header) {
	c.t.Helper()
	response := c.open(method, urlQuery, body, header)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(c.t, err)
	return answerOf(c.t, response.StatusCode, string(text)), response.Header
}

func (c client) eventStream(query string, variables obj) stream {
	c.t.Helper()
	response := c.open(http.MethodPost, "", obj{"query": query, "variables": variables}, http.Header{"Accept": {"text/event-stream"}})
	c.t.Cleanup(func() { _ = response.Body.Close() })
	require.Contains(c.t, response.Header.Get("Content-Type"), "text/event-stream")
	lines := bufio.NewScanner(response.Body)
	return stream{c.t, func() string {
		for lines.Scan() {
			if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
				return data
			} else if lines.Text() == "event: complete" {
				return "complete"
			}
		}
		require.NoError(c.t, lines.Err())
		return "broken"
	}}
}

type socket struct {
	*websocket.Conn
	t testing.TB
}

// dialSocket returns the handshake's status, and a socket if that is 101.
func (c client) dialSocket(header http.Header) (socket, int) {
	c.t.Helper()
	conn, response, err := websocket.Dial(c.t.Context(), c.server.url+"/graphql", //nolint:bodyclose // the library does
		&websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}, HTTPHeader: header})
	require.NotNil(c.t, response, err)
	if err == nil {
		c.t.Cleanup(func() { _ = conn.CloseNow() })
	}
	return socket{conn, c.t}, response.StatusCode
}

// socket is connected and acknowledged.
func (c client) socket(header http.Header) socket {
	c.t.Helper()
	s, status := c.dialSocket(header)
	require.Equal(c.t, http.StatusSwitchingProtocols, status)
	s.send(obj{"type": "connection_init", "payload": obj{"Authorization": "Bearer " + c.token}})
	require.Equal(c.t, "connection_ack", s.receive().Get("type").String())
	return s
}

func (s socket) send(message obj) {
	s.t.Helper()
	require.NoError(s.t, wsjson.Write(s.t.Context(), s.Conn, message))
}

// receive gives {"closed": CODE} once the server has closed the socket.
func (s socket) receive() gjson.Result {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), time.Minute)
	defer cancel()
	_, text, err := s.Read(ctx)
	if code := websocket.CloseStatus(err); code > 0 {
		text, err = json.Marshal(obj{"closed": code})
	}
	require.NoError(s.t, err)
	return gjson.ParseBytes(text)
}

// subscribe's stream reads whatever comes on the socket, for any of its operations.
func (s socket) subscribe(query string, variables obj) stream {
	s.t.Helper()
	s.send(obj{"type": "subscribe", "id": unique(), "payload": obj{"query": query, "variables": variables}})
	failed := false
	return stream{s.t, func() string {
		if failed { // an error message is an end in itself
			return "complete"
		}
		switch message := s.receive(); message.Get("type").String() {
		case "next":
			return message.Get("payload").Raw
		case "error":
			failed = true
			return `{"errors":` + message.Get("payload").Raw + `}`
		case "complete":
			return "complete"
		default:
			require.EqualValues(s.t, websocket.StatusGoingAway, message.Get("closed").Int(), message.Raw)
			return "broken"
		}
	}}
}
