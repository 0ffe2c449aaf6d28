package gqlhttp

import (
	"context"
	"encoding/json"

	"oncecart/internal/telemetry"
)

const maxSocketOperations = 100

type socketOperation struct{ cancel context.CancelFunc }

// start runs a subscribe message's operation. It is false if the id is in use.
func (s *socket) start(ctx context.Context, m message) bool {
	s.mu.Lock()
	_, taken := s.operations[m.ID]
	full := s.running >= maxSocketOperations
	// What arrives while draining goes unanswered, and its client sends it again on its next connection.
	if !taken && !full && !s.draining {
		ctx, cancel := context.WithCancel(ctx)
		operation := &socketOperation{cancel}
		s.operations[m.ID] = operation
		s.running++
		s.working.Go(func() { s.finish(ctx, m.ID, operation, s.answer(ctx, m)) })
	}
	s.mu.Unlock()
	if full && !taken {
		tooMany := refused(statusInvalid, coded(codeLimitExceeded, "The websocket is at its limit of %d operations at once.", maxSocketOperations))
		s.sendLast(m.ID, tooMany.encode())
	}
	return !taken
}

// answer sends all of an operation's answers but the last, which it returns. That is nil if it was broken off.
func (s *socket) answer(ctx context.Context, m message) []byte {
	client := s.client
	client.TraceID, client.sent = traceID(""), telemetry.Sent{}
	result := s.handler.run(ctx, call{client: client, text: m.Payload, decode: paramsFromJSON, mayWrite: true, mayStream: true})
	if result.subscription == nil {
		return result.encode()
	}
	defer result.subscription.end()
	for {
		select {
		case answer := <-result.subscription.answers:
			if answer.Last {
				return answer.Value
			}
			s.send(message{ID: m.ID, Type: "next", Payload: answer.Value})
		case <-s.handler.closing:
			return nil
		case <-ctx.Done():
			return nil
		}
	}
}

// finish frees the id before it tells the client, who may use it again at once.
func (s *socket) finish(ctx context.Context, id string, operation *socketOperation, last []byte) {
	defer operation.cancel()
	s.mu.Lock()
	if s.operations[id] == operation {
		delete(s.operations, id)
	}
	s.mu.Unlock()
	if last != nil && ctx.Err() == nil {
		s.sendLast(id, last)
	}
	s.mu.Lock()
	s.running--
	s.mu.Unlock()
}

// sendLast ends an operation, with an error message if its answer has no data.
func (s *socket) sendLast(id string, answer []byte) {
	var parts struct{ Data, Errors json.RawMessage }
	if json.Unmarshal(answer, &parts) == nil && parts.Data == nil {
		s.send(message{ID: id, Type: "error", Payload: parts.Errors})
		return
	}
	s.send(message{ID: id, Type: "next", Payload: answer})
	s.send(message{ID: id, Type: "complete"})
}

func (s *socket) cancel(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if operation := s.operations[id]; operation != nil {
		operation.cancel()
		delete(s.operations, id)
	}
}
