package live

import (
	"context"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"oncecart/internal/redisconn"
	"oncecart/internal/wait"
)

const (
	// gathering is the least time between two messages from one server. A lone hint goes at once.
	gathering = 50 * time.Millisecond
	// maxHints bounds what gathers behind a slow Redis. Polling makes up for the rest.
	maxHints = 100_000
	wordSize = 8
)

// hints have a lock of their own, so that a write never waits for a feed.
type hints struct {
	mu      sync.Mutex
	topics  []Topic
	arrived wait.Bell
}

// Changed hints, to every server, that the topics have changed. It does no I/O and never blocks.
func (h *Hub) Changed(topics ...Topic) {
	h.hints.mu.Lock()
	defer h.hints.mu.Unlock()
	if len(topics) > 0 && len(h.hints.topics) < maxHints {
		h.hints.topics = append(h.hints.topics, topics...)
		h.hints.arrived.Ring()
	}
}

func (h *hints) take() []Topic {
	h.mu.Lock()
	topics := h.topics
	h.topics = nil
	h.mu.Unlock()
	slices.Sort(topics)
	return slices.Compact(topics)
}

// spreadHints exchanges messages of 64-bit words: the topics, and then who sent them.
func (h *Hub) spreadHints(client *redisconn.Client) {
	channel, self := client.Key("changes"), Topic(rand.Uint64())
	send := func() {
		if topics := h.hints.take(); len(topics) > 0 {
			h.wake(topics)
			client.Publish(context.Background(), channel, encode(append(topics, self))) // polling makes up for a failure
		}
	}
	h.running.Go(func() {
		defer send()
		for wait.For(h.ctx, gathering, nil) {
			select {
			case <-h.hints.arrived:
				send()
			case <-h.ctx.Done():
			}
		}
	})
	if client.Configured() {
		h.running.Go(func() { h.listen(client.Subscribe(h.ctx, channel), self) })
	}
}

// listen relies on go-redis to connect and subscribe again whenever it has to.
func (h *Hub) listen(subscription *redis.PubSub, self Topic) {
	context.AfterFunc(h.ctx, func() { _ = subscription.Close() })
	for message := range subscription.ChannelWithSubscriptions() {
		switch message := message.(type) {
		case *redis.Subscription:
			h.wakeAll() // whatever was said before this was missed
		case *redis.Message:
			if words := decode([]byte(message.Payload)); !slices.Contains(words, self) {
				h.wake(words)
			}
		}
	}
}

func encode(words []Topic) []byte {
	message := make([]byte, 0, len(words)*wordSize)
	for _, word := range words {
		message = binary.BigEndian.AppendUint64(message, uint64(word))
	}
	return message
}

func decode(message []byte) []Topic {
	words := make([]Topic, len(message)/wordSize)
	for i := range words {
		words[i] = Topic(binary.BigEndian.Uint64(message[i*wordSize:]))
	}
	return words
}
