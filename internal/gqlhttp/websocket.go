package gqlhttp

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
)

const (
	subprotocol     = "graphql-transport-ws"
	maxMessageBytes = 64 << 10
	initTimeout     = 10 * time.Second
)

// The protocol's close codes.
const (
	closeBadRequest     websocket.StatusCode = 4400
	closeUnauthorized   websocket.StatusCode = 4401
	closeBadSubprotocol websocket.StatusCode = 4406
	closeInitTimeout    websocket.StatusCode = 4408
	closeDuplicateID    websocket.StatusCode = 4409
	closeSecondInit     websocket.StatusCode = 4429
)

type message struct {
	ID      string          `json:"id,omitempty"`
	Type    string          `json:"type"`
	Payload json.RawMessage `json:"payload,omitempty"`
}

// socket is one graphql-transport-ws connection.
type socket struct {
	handler *Handler
	conn    *websocket.Conn
	client  Client
	// unacknowledged closes the socket unless connection_init stops it. It is nil from then on.
	unacknowledged *time.Timer

	working    sync.WaitGroup
	mu         sync.Mutex
	draining   bool
	running    int
	operations map[string]*socketOperation
}

func (h *Handler) serveSocket(w http.ResponseWriter, r *http.Request, client Client) {
	release, err := h.app.HoldSocket(client)
	if err != nil {
		respond(w, r, refusedByApp(r.Context(), err))
		return
	}
	defer release()
	if !h.sockets.enter(r.Context(), 1) {
		respond(w, r, shed)
		return
	}
	defer h.sockets.leave(1)
	h.openSockets.Add(1)
	defer h.openSockets.Done()

	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{
		Subprotocols: []string{subprotocol},
		// The library's own check admits only pages from this host, and clients that are not browsers.
		InsecureSkipVerify: h.origins != nil && h.origins.OriginAllowed(r),
	})
	if err != nil {
		return // Accept has answered
	}
	conn.SetReadLimit(maxMessageBytes)
	s := &socket{handler: h, conn: conn, client: client, operations: map[string]*socketOperation{}}
	if conn.Subprotocol() != subprotocol {
		s.close(closeBadSubprotocol, "Use the subprotocol "+subprotocol)
		return
	}
	s.serve(r.Context())
}

func (s *socket) serve(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	timer := time.AfterFunc(initTimeout, func() { s.close(closeInitTimeout, "Connection initialisation timeout") })
	s.unacknowledged = timer
	go s.tend(ctx)
	for {
		_, text, err := s.conn.Read(ctx)
		if err != nil {
			break
		}
		if code, reason := s.receive(ctx, text); code != 0 {
			s.close(code, reason)
			break
		}
	}
	timer.Stop()
	cancel()
	_ = s.conn.CloseNow() // it may be closed already
	s.working.Wait()
}

// receive returns a close code if the message breaks the protocol.
func (s *socket) receive(ctx context.Context, text []byte) (websocket.StatusCode, string) {
	var m message
	if json.Unmarshal(text, &m) != nil {
		return closeBadRequest, "Invalid message"
	}
	switch {
	case m.Type == "connection_init":
		return s.acknowledge(m.Payload)
	case m.Type == "ping":
		s.send(message{Type: "pong", Payload: m.Payload})
	case m.Type == "pong":
	case m.Type != "subscribe" && m.Type != "complete", m.ID == "":
		return closeBadRequest, "Invalid message"
	case s.unacknowledged != nil:
		return closeUnauthorized, "Unauthorized"
	case m.Type == "complete":
		s.cancel(m.ID)
	case !s.start(ctx, m):
		return closeDuplicateID, "A subscriber with this id already exists"
	}
	return 0, ""
}

// acknowledge takes the token from the payload, since a browser cannot set a websocket's headers. Each
// operation checks it.
func (s *socket) acknowledge(payload json.RawMessage) (websocket.StatusCode, string) {
	if s.unacknowledged == nil {
		return closeSecondInit, "Too many initialisation requests"
	}
	var params struct {
		Authorization string
		Headers       struct{ Authorization string }
	}
	if payload != nil && json.Unmarshal(payload, &params) != nil {
		return closeBadRequest, `The payload must be like {"Authorization": "Bearer TOKEN"}`
	}
	s.client.Token = cmp.Or(bearerToken(cmp.Or(params.Authorization, params.Headers.Authorization)), s.client.Token)
	s.unacknowledged.Stop()
	s.unacknowledged = nil
	s.send(message{Type: "connection_ack"})
	return 0, ""
}

// tend closes the socket when its client has vanished or the server stops.
func (s *socket) tend(ctx context.Context) {
	for {
		select {
		case <-time.After(heartbeat):
			s.within(s.conn.Ping)
		case <-s.handler.closing:
			s.mu.Lock()
			s.draining = true
			s.mu.Unlock()
			s.working.Wait() // mutations under way get their answers
			s.close(websocket.StatusGoingAway, "The server is stopping")
			return
		case <-ctx.Done():
			return
		}
	}
}

func (s *socket) send(m message) {
	text, _ := json.Marshal(m) // the payload is valid JSON
	s.within(func(ctx context.Context) error { return s.conn.Write(ctx, websocket.MessageText, text) })
}

// within drops the client unless the exchange succeeds in time.
func (s *socket) within(exchange func(context.Context) error) {
	ctx, cancel := context.WithTimeout(context.Background(), sendTimeout)
	defer cancel()
	if exchange(ctx) != nil {
		_ = s.conn.CloseNow() // it may be closed already
	}
}

func (s *socket) close(code websocket.StatusCode, reason string) {
	_ = s.conn.Close(code, reason) // the connection ends whether or not the client agrees
}
