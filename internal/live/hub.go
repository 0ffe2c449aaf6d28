// Package live keeps followers up to date with something that can be read. It carries no data between
// servers, only hints that a topic has changed: a hint causes a new reading, and followers get what differs
// from their last. So a lost hint is only a delay, and a false one only a wasted reading.
package live

import (
	"context"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"oncecart/internal/redisconn"
	"oncecart/internal/wait"
)

const (
	// maxReadings at once leave most of the connection pool to requests.
	maxReadings = 4
	// pollSpacing stretches the period when there are many feeds, to 200 unprompted readings a second in all.
	pollSpacing = 5 * time.Millisecond
)

// Topic names something that can change. It is a hash, so that no key reaches Redis.
type Topic uint64

// NewTopic makes the topic for a pair, such as a kind and a row.
func NewTopic(name string, number int64) Topic {
	const spread = 0x9e3779b97f4a7c15 // odd, so that no two numbers meet
	return Topic(xxhash.Sum64String(name) + uint64(number)*spread)
}

// Hub is one server's feeds.
type Hub struct {
	poll     time.Duration
	readings chan struct{}
	hints    hints

	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu      sync.Mutex
	feeds   map[string]*feed
	byTopic map[Topic]map[*feed]bool
}

// NewHub starts a hub whose feeds read again after poll, even without a hint.
func NewHub(redis *redisconn.Client, poll time.Duration) *Hub {
	h := &Hub{
		poll: poll, readings: make(chan struct{}, maxReadings), hints: hints{arrived: wait.NewBell()},
		feeds: map[string]*feed{}, byTopic: map[Topic]map[*feed]bool{},
	}
	h.ctx, h.stop = context.WithCancel(context.Background())
	h.spreadHints(redis)
	return h
}

// Close stops the feeds, and passes on the last hints. Nothing may call Follow from then on.
func (h *Hub) Close() {
	h.stop()
	h.running.Wait()
}

// Follow gives a reading that began after the call, and then each that differs. A follower that falls behind
// skips to the newest. Followers of one key share a feed, which keeps the first one's read.
func (h *Hub) Follow(key string, read Read) (readings <-chan Reading, leave func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	f := h.feeds[key]
	if f == nil {
		f = h.startFeed(read)
		h.feeds[key] = f
	}
	follower := f.join()
	return follower.readings, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if f.part(follower) == 0 {
			delete(h.feeds, key)
			f.stop()
		}
	}
}

func (h *Hub) watch(f *feed, topic Topic) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.byTopic[topic] == nil {
		h.byTopic[topic] = map[*feed]bool{}
	}
	h.byTopic[topic][f], f.topics[topic] = true, true
}

func (h *Hub) unwatch(f *feed) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for topic := range f.topics {
		if delete(h.byTopic[topic], f); len(h.byTopic[topic]) == 0 {
			delete(h.byTopic, topic)
		}
	}
}

func (h *Hub) wake(topics []Topic) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, topic := range topics {
		for f := range h.byTopic[topic] {
			f.woken.Ring()
		}
	}
}

func (h *Hub) wakeAll() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, f := range h.feeds {
		f.woken.Ring()
	}
}

func (h *Hub) pollPeriod() time.Duration {
	h.mu.Lock()
	defer h.mu.Unlock()
	return max(h.poll, time.Duration(len(h.feeds))*pollSpacing)
}
