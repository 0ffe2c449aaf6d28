package gqlhttp

import (
	"fmt"
	"net/http"
	"time"
)

// sendEvents speaks the "distinct connections" mode of the GraphQL over Server-Sent Events protocol.
func (h *Handler) sendEvents(w http.ResponseWriter, r *http.Request, result outcome) {
	const (
		comment  = ":\n\n"
		next     = "event: next\ndata: %s\n\n"
		complete = "event: complete\ndata:\n\n"
	)
	w.Header().Set("Content-Type", eventStream+"; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back
	connection := http.NewResponseController(w)
	send := func(format string, args ...any) bool {
		_ = connection.SetWriteDeadline(time.Now().Add(sendTimeout)) // a closed connection fails the flush too
		_, _ = fmt.Fprintf(w, format, args...)
		return connection.Flush() == nil
	}
	if result.subscription == nil {
		send(next+complete, result.encode())
		return
	}

	defer result.subscription.end()
	beats := time.NewTicker(heartbeat)
	defer beats.Stop()
	for open := send(comment); open; {
		select {
		case answer := <-result.subscription.answers:
			if answer.Last {
				send(next+complete, answer.Value)
				return
			}
			open = send(next, answer.Value)
		case <-beats.C:
			open = send(comment)
		case <-h.closing:
			send(comment) // renews the deadline, for the end of the body
			return
		case <-r.Context().Done():
			return
		}
	}
}
