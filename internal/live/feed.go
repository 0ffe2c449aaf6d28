package live

import (
	"bytes"
	"context"
	"sync"
	"time"

	"oncecart/internal/wait"
)

const (
	readTimeout = 10 * time.Second
	// A feed rests between readings, for longer the more followers it has to tell, so that a rush on what
	// they watch leaves the processor to the buyers.
	shortestRest    = 100 * time.Millisecond
	restPerFollower = 100 * time.Microsecond
)

// Read takes a reading. It calls Watch before it reads what a topic stands for.
type Read func(context.Context) Reading

// Reading is the state at one time.
type Reading struct {
	// Value is nil while there is nothing to say. Followers share it.
	Value []byte
	// Last means that no reading follows.
	Last bool
	// Passing marks a fault that should pass. It ends those who have had no reading; the rest wait it out.
	Passing bool
}

type feed struct {
	hub    *Hub
	read   Read
	stop   context.CancelFunc
	woken  wait.Bell
	topics map[Topic]bool // under the hub's lock

	mu        sync.Mutex
	begun     int64 // readings
	followers map[*follower]bool
}

type follower struct {
	readings chan Reading
	// after is how many readings had begun when it joined. Those may be out of date for it.
	after         int64
	offered       []byte
	served, ended bool
}

// round is one reading under way.
type round struct {
	feed *feed
	last bool
}

type roundKey struct{}

// Watch has the feed that is reading read again whenever the topic changes.
func Watch(ctx context.Context, topic Topic) {
	f := ctx.Value(roundKey{}).(*round).feed
	f.hub.watch(f, topic)
}

// Underway reports whether the context is a reading's. A reading must use no cache: the hint that caused it may be
// newer than what the cache holds, and no second hint follows.
func Underway(ctx context.Context) bool { return ctx.Value(roundKey{}) != nil }

// Finish makes the reading under way the last.
func Finish(ctx context.Context) { ctx.Value(roundKey{}).(*round).last = true }

func (h *Hub) startFeed(read Read) *feed {
	ctx, stop := context.WithCancel(h.ctx)
	f := &feed{hub: h, read: read, stop: stop, woken: wait.NewBell(), topics: map[Topic]bool{}, followers: map[*follower]bool{}}
	h.running.Go(func() {
		defer h.unwatch(f)
		for f.awaitTurn(ctx) {
			told := f.takeReading(ctx)
			<-h.readings
			wait.For(ctx, max(shortestRest, time.Duration(told)*restPerFollower), nil)
		}
	})
	return f
}

// awaitTurn waits for a reason to read, and then for a place among the hub's readings.
func (f *feed) awaitTurn(ctx context.Context) bool {
	wait.For(ctx, f.hub.pollPeriod(), f.woken)
	select {
	case f.hub.readings <- struct{}{}:
		if ctx.Err() == nil {
			return true
		}
		<-f.hub.readings
	case <-ctx.Done():
	}
	return false
}

func (f *feed) takeReading(ctx context.Context) (told int) {
	f.mu.Lock()
	f.begun++
	f.mu.Unlock()

	current := &round{feed: f}
	ctx, cancel := context.WithTimeout(context.WithValue(ctx, roundKey{}, current), readTimeout)
	defer cancel()
	reading := f.read(ctx)
	reading.Last = reading.Last || current.last

	f.mu.Lock()
	defer f.mu.Unlock()
	for follower := range f.followers {
		if follower.after < f.begun && follower.offer(reading) {
			told++
		}
	}
	return told
}

// offer never blocks: a reading that the follower has not yet taken gives way.
func (f *follower) offer(reading Reading) (news bool) {
	if f.ended || reading.Passing && f.served {
		return false
	}
	reading.Last, f.served = reading.Last || reading.Passing, true
	if !reading.Last && (reading.Value == nil || bytes.Equal(reading.Value, f.offered)) {
		return false
	}
	f.offered, f.ended = reading.Value, reading.Last
	select {
	case <-f.readings:
	default:
	}
	f.readings <- reading
	return true
}

func (f *feed) join() *follower {
	f.mu.Lock()
	defer f.mu.Unlock()
	joiner := &follower{readings: make(chan Reading, 1), after: f.begun}
	f.followers[joiner] = true
	f.woken.Ring()
	return joiner
}

func (f *feed) part(leaver *follower) (remaining int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.followers, leaver)
	return len(f.followers)
}
