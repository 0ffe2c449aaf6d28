package stripetest

import (
	"slices"
	"sync"
	"time"
)

const (
	// More calls than any test waits for. Later hits still meet the fault.
	maxUnreadHits = 4096
	// Only a failing test waits this long.
	patience = 30 * time.Second
)

type fault int

const (
	noFault fault = iota
	reject
	failAfterEffect
	dropResponse
	holdRequest
	holdResponse
)

// Selector chooses calls. It does nothing until one of its faults is named.
type Selector struct {
	server  *Server
	op      Op
	once    bool
	matches func(Call) bool
}

// Next selects the next call to op.
func (s *Server) Next(op Op) Selector { return Selector{server: s, op: op, once: true} }

// Every selects all calls to op until the hook is released.
func (s *Server) Every(op Op) Selector { return Selector{server: s, op: op} }

// Where narrows the selection. The function must not call the Server.
func (sel Selector) Where(matches func(Call) bool) Selector {
	sel.matches = matches
	return sel
}

// Reject answers with an HTTP status before the call has any effect or takes its key.
func (sel Selector) Reject(status int) *Hook { return sel.install(reject, status) }

// FailAfterEffect carries the call out, then answers 500 to it and to its replays.
func (sel Selector) FailAfterEffect() *Hook { return sel.install(failAfterEffect, 0) }

// DropResponse carries the call out, then cuts the connection.
func (sel Selector) DropResponse() *Hook { return sel.install(dropResponse, 0) }

// HoldRequest stops the call before its effect. Meanwhile its key is in flight.
func (sel Selector) HoldRequest() *Hook { return sel.install(holdRequest, 0) }

// HoldResponse carries the call out and keeps the answer back.
func (sel Selector) HoldResponse() *Hook { return sel.install(holdResponse, 0) }

// Hook is a fault that lies in wait. A call meets the oldest hook that selects it.
type Hook struct {
	selector Selector
	fault    fault
	status   int
	hits     chan Call
	released chan struct{}
	release  sync.Once
	running  sync.WaitGroup
}

func (sel Selector) install(f fault, status int) *Hook {
	hook := &Hook{selector: sel, fault: f, status: status, hits: make(chan Call, maxUnreadHits), released: make(chan struct{})}
	sel.server.mu.Lock()
	defer sel.server.mu.Unlock()
	sel.server.hooks = append(sel.server.hooks, hook)
	return hook
}

// Wait returns the next call to have met the fault, or fails the test.
func (h *Hook) Wait() Call {
	t := h.selector.server.t
	t.Helper()
	select {
	case call := <-h.hits:
		return call
	case <-time.After(patience):
		t.Fatalf("stripetest: no call to %s came", h.selector.op)
		return Call{}
	}
}

// Release removes the hook, and returns once the calls it held have finished.
func (h *Hook) Release() {
	s := h.selector.server
	s.mu.Lock()
	s.removeHook(h)
	s.mu.Unlock()
	h.release.Do(func() { close(h.released) })
	h.running.Wait()
}

func (h *Hook) hit(call Call) {
	select {
	case h.hits <- call:
	default:
	}
}

func (h *Hook) hold(call Call) {
	h.hit(call)
	select {
	case <-h.released:
	case <-h.selector.server.closing:
	}
}

// receive logs call and returns its hook, on which it counts as running.
func (s *Server) receive(call Call) *Hook {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls = append(s.calls, call)
	hook := find(s.hooks, func(h *Hook) bool {
		return h.selector.op == call.Op && (h.selector.matches == nil || h.selector.matches(call))
	})
	if hook == nil {
		hook = &Hook{fault: noFault}
	} else if hook.selector.once {
		s.removeHook(hook)
	}
	hook.running.Add(1)
	return hook
}

func (s *Server) removeHook(hook *Hook) {
	s.hooks = slices.DeleteFunc(s.hooks, func(h *Hook) bool { return h == hook })
}
