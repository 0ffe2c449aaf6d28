package freshcache

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

// counter caches a number that the test changes. duringLoad, if set, runs once after the number has been read.
type counter struct {
	*Cache[string, int64]
	value, loads atomic.Int64
	change       Change
	duringLoad   func()
}

func inFakeTime(t *testing.T, test func(c *counter, read func() int64)) {
	c := &counter{}
	c.Cache = New(Source[string, int64]{
		Load: func(context.Context, []string) (map[string]int64, error) {
			c.loads.Add(1)
			value := c.value.Load()
			if during := c.duringLoad; during != nil {
				c.duringLoad = nil
				during()
			}
			return map[string]int64{"key": value}, nil
		},
		Changed: func(_ string, _ int64, loaded Moment) bool { return c.change.Since(loaded) },
		Bytes:   func(string, int64) int { return 1 }, MaxBytes: 100, RefreshBatch: 10,
	})
	synctest.Test(t, func(t *testing.T) {
		start = time.Now()
		time.Sleep(time.Millisecond)
		test(c, func() int64 {
			values, err := c.Get(t.Context(), "key")
			require.NoError(t, err)
			return values[0]
		})
	})
}

func TestNothingIsServedASecondAfterItWasRead(t *testing.T) {
	inFakeTime(t, func(c *counter, read func() int64) {
		c.duringLoad = func() { c.value.Store(1); time.Sleep(500 * time.Millisecond) }
		require.EqualValues(t, 0, read())
		require.EqualValues(t, 0, read())
		time.Sleep(450 * time.Millisecond)
		require.EqualValues(t, 1, read())
	})
}

func TestAChangeDuringALoadIsNotMissed(t *testing.T) {
	inFakeTime(t, func(c *counter, read func() int64) {
		c.duringLoad = func() { c.value.Store(1); c.change.Note(Now()); time.Sleep(time.Millisecond) }
		require.EqualValues(t, 0, read())
		require.EqualValues(t, 1, read())
	})
}

func TestAPopularValueIsReloadedInTheBackground(t *testing.T) {
	inFakeTime(t, func(c *counter, read func() int64) {
		read()
		c.value.Store(1)
		time.Sleep(refreshAge + time.Millisecond)
		require.EqualValues(t, 0, read())
		time.Sleep(gatherTime)
		synctest.Wait()
		require.EqualValues(t, 2, c.loads.Load())
		require.EqualValues(t, 1, read())
		require.EqualValues(t, 2, c.loads.Load())
	})
}
