package gqlhttp

import (
	"sync"
	"sync/atomic"
	"time"
)

const (
	// longestQueue is how much work a lane should hold, well within the time that a write will wait.
	longestQueue = time.Second
	// fewestPlaces fill one batch while another runs.
	fewestPlaces = 512
)

// pace narrows a lane to what the server gets through in longestQueue. On a slow machine or database a full lane
// would hold more than can be done in time, and requests would be parsed and queued only to be refused.
//
// While most requests are shed, it narrows the lane to fewestPlaces. A queue then lets no more of them in. It only makes
// those in it wait, and takes the memory and the time with which more could be served.
type pace struct {
	shed atomic.Int64

	mu         sync.Mutex
	since      time.Time
	done, slow int64
}

// note counts a request that is leaving the lane, and now and then sets the lane's width.
func (p *pace) note(l *lane, entered time.Time) {
	now := time.Now()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.done++; now.Sub(entered) > longestQueue {
		p.slow++
	}
	period := now.Sub(p.since)
	if period < longestQueue {
		return
	}

	open, shed := l.places-l.withheld.Load(), p.shed.Swap(0)
	switch {
	case l.taken.Load() < fewestPlaces/2: // no queue, so whatever is slow is slow by nature
		open = l.places
	case shed > p.done:
		open = fewestPlaces
	case p.slow > p.done/2:
		open = max(fewestPlaces, p.done*int64(longestQueue)/int64(period))
	default:
		open += open / 4
	}
	l.withheld.Store(max(0, l.places-open))
	p.since, p.done, p.slow = now, 0, 0
}
