package adaptive

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestRowTurnsHotPastATenthOfConflictsAndCoolsAgain(t *testing.T) {
	var tracker Tracker
	now := time.Now()
	const calm, contended = 1, 2
	for attempt := range 200 {
		tracker.Observe(calm, attempt%25 == 0, now)
		tracker.Observe(contended, attempt%6 == 0, now)
	}

	require.False(t, tracker.AnyHot([]int64{calm}, now))
	require.True(t, tracker.AnyHot([]int64{calm, contended}, now))
	require.False(t, tracker.AnyHot([]int64{contended}, now.Add(coolDown)))
}
