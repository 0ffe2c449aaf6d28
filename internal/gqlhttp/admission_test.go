package gqlhttp

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestAReadWaitsForItsTurnButNotForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reads := &lane{places: 10, turns: make(chan struct{}, 1)}
		require.True(t, reads.enter(t.Context(), 1))
		require.False(t, reads.enter(t.Context(), 1))

		entered := make(chan bool)
		go func() { entered <- reads.enter(t.Context(), 1) }()
		synctest.Wait()
		reads.leave(1)
		require.True(t, <-entered)
		reads.leave(1)
		require.Zero(t, reads.taken.Load())
	})
}

func TestALargeRequestTakesSeveralPlaces(t *testing.T) {
	writes := &lane{places: 10}
	large, small := newPass(make([]byte, maxBodyBytes)), newPass(nil)

	require.True(t, large.moveTo(t.Context(), writes))
	require.False(t, small.moveTo(t.Context(), writes))
	large.leave()
	require.True(t, small.moveTo(t.Context(), writes))
}

func TestALaneHoldsOnlyWhatASlowServerCanFinish(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const step = 10 * time.Millisecond
		writes := &lane{places: 2500, pace: &pace{}}
		var queue []pass
		// run serves 800 a second in order of arrival, and returns the longest wait of its last second.
		run := func(arrivalsPerStep int) (longest time.Duration) {
			for left := 15 * time.Second; left > 0; left -= step {
				for range arrivalsPerStep {
					if p := newPass(nil); p.moveTo(t.Context(), writes) {
						queue = append(queue, p)
					}
				}
				time.Sleep(step)
				for range min(8, len(queue)) {
					if left <= time.Second {
						longest = max(longest, time.Since(queue[0].entered))
					}
					queue[0].leave()
					queue = queue[1:]
				}
			}
			return longest
		}

		longest := run(12)
		require.Less(t, longest, 2*longestQueue)
		require.Greater(t, longest, longestQueue/2, "the server has work waiting")
		require.Less(t, run(24), longestQueue*3/4, "a queue is no use while most are shed")
		require.Greater(t, run(12), longestQueue*3/4, "and is again once they are not")
		run(1)
		require.Zero(t, writes.withheld.Load())
	})
}
