package gqlhttp

import (
	"testing"
	"testing/synctest"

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
