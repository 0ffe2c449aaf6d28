package gqlhttp

import (
	"bytes"
	"context"
	"sync/atomic"
	"time"
)

const (
	// bytesPerPlace makes a large request count as several, so that the places bound memory too.
	bytesPerPlace = 16 << 10
	// longestWait is how long a read may wait for its turn.
	longestWait = 2 * time.Second
)

// A lane bounds one kind of work in flight. Writes and reads have one each, so that neither shuts the other out.
type lane struct {
	places int64
	taken  atomic.Int64
	// withheld places are those that the pace, if there is one, has closed for now.
	withheld atomic.Int64
	pace     *pace
	// turns, if there are any, bound how many of those in the lane run at once.
	turns chan struct{}
}

func (l *lane) enter(ctx context.Context, places int64) bool {
	// A request that is larger than the whole lane still gets in alone.
	if l.taken.Add(places)-places < l.places-l.withheld.Load() && l.awaitTurn(ctx) {
		return true
	}
	l.taken.Add(-places)
	if l.pace != nil {
		l.pace.shed.Add(1)
	}
	return false
}

func (l *lane) awaitTurn(ctx context.Context) bool {
	if l.turns == nil {
		return true
	}
	select {
	case l.turns <- struct{}{}:
		return true
	default: // only those who wait pay for a timer
	}
	select {
	case l.turns <- struct{}{}:
		return true
	case <-time.After(longestWait):
	case <-ctx.Done():
	}
	return false
}

func (l *lane) leave(places int64) {
	if l.turns != nil {
		<-l.turns
	}
	l.taken.Add(-places)
}

// A pass is one request's place in a lane.
type pass struct {
	lane    *lane
	places  int64
	entered time.Time
}

func newPass(request []byte) pass { return pass{places: 1 + int64(len(request)/bytesPerPlace)} }

// moveTo is false if the request must be shed.
func (p *pass) moveTo(ctx context.Context, to *lane) bool {
	if p.lane != to {
		if p.leave(); to.enter(ctx, p.places) {
			p.lane, p.entered = to, time.Now()
		}
	}
	return p.lane != nil
}

func (p *pass) leave() {
	if p.lane != nil {
		if p.lane.pace != nil {
			p.lane.pace.note(p.lane, p.entered)
		}
		p.lane.leave(p.places)
		p.lane = nil
	}
}

// likelyLane guesses from a request's bytes, so that shedding it takes no parsing. A wrong guess, as for a
// persisted query's hash, is put right once the operation is known.
func (h *Handler) likelyLane(request []byte) *lane {
	if bytes.Contains(request, []byte("mutation")) {
		return &h.writes
	}
	return &h.reads
}
