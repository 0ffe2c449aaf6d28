package live

import (
	"context"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"oncecart/internal/redisconn"
)

const poll = time.Hour

// counter is something to follow. It is faulty while it is negative.
type counter struct {
	hub          *Hub
	value, reads atomic.Int64
	// gate, if there is one, holds each reading back after it has been taken.
	gate chan struct{}
}

var topic = NewTopic("counter", 1)

// withCounter runs on a fake clock, and fails if a goroutine outlives the hub.
func withCounter(t *testing.T, test func(*testing.T, *counter)) {
	redis, err := redisconn.Open("", "test")
	require.NoError(t, err)
	defer redis.Close()
	synctest.Test(t, func(t *testing.T) {
		c := &counter{hub: NewHub(redis, poll)}
		defer c.hub.Close()
		test(t, c)
	})
}

func (c *counter) follow() (<-chan Reading, func()) {
	return c.hub.Follow("counter", func(ctx context.Context) Reading {
		Watch(ctx, topic)
		c.reads.Add(1)
		value := c.value.Load()
		if c.gate != nil {
			<-c.gate
		}
		return Reading{Value: strconv.AppendInt(nil, value, 10), Passing: value < 0}
	})
}

func (c *counter) set(value int64) {
	c.value.Store(value)
	c.hub.Changed(topic)
	time.Sleep(time.Second)
}

func TestASlowFollowerSkipsToTheNewestAndDelaysNobody(t *testing.T) {
	withCounter(t, func(t *testing.T, c *counter) {
		slow, _ := c.follow()
		quick, _ := c.follow()
		for value := range int64(10) {
			c.set(value)
			require.Len(t, quick, 1)
			require.Equal(t, strconv.FormatInt(value, 10), string((<-quick).Value))
		}
		require.Equal(t, "9", string((<-slow).Value))

		c.set(9)
		require.Empty(t, quick, "nothing has changed")
	})
}

func TestANewcomerNeverGetsAReadingFromBeforeItJoined(t *testing.T) {
	withCounter(t, func(t *testing.T, c *counter) {
		c.gate = make(chan struct{})
		c.follow()
		synctest.Wait()
		c.value.Store(1)
		newcomer, _ := c.follow()
		close(c.gate)
		require.Equal(t, "1", string((<-newcomer).Value))
	})
}

func TestARushOfHintsCostsFewReadings(t *testing.T) {
	withCounter(t, func(t *testing.T, c *counter) {
		c.follow()
		for range 10_000 {
			c.hub.Changed(topic)
			time.Sleep(time.Second / 10_000)
		}
		require.InDelta(t, 10, c.reads.Load(), 1)
	})
}

func TestAFaultEndsOnlyThoseWhoHaveHadNothing(t *testing.T) {
	withCounter(t, func(t *testing.T, c *counter) {
		old, _ := c.follow()
		<-old
		c.set(-1)
		newcomer, _ := c.follow()
		require.True(t, (<-newcomer).Last)

		c.value.Store(2) // with no hint
		require.Equal(t, Reading{Value: []byte("2")}, <-old)
	})
}

func TestNothingIsLeftWhenTheLastFollowerLeaves(t *testing.T) {
	withCounter(t, func(t *testing.T, c *counter) {
		readings, leave := c.follow()
		<-readings
		leave()
		c.set(1)
		time.Sleep(2 * poll)

		require.EqualValues(t, 1, c.reads.Load())
		c.hub.mu.Lock()
		defer c.hub.mu.Unlock()
		require.Empty(t, c.hub.feeds)
		require.Empty(t, c.hub.byTopic)
	})
}
