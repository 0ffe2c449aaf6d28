package freshcache

import (
	"sync/atomic"
	"time"
)

// Moment is a reading of this process's monotonic clock.
type Moment = time.Duration

var start = time.Now()

// Now is the present Moment.
func Now() Moment { return time.Since(start) }

// Change remembers when something last changed. Noting one takes no lock, so a hot path can afford it.
type Change struct{ at atomic.Int64 }

// Note records a change that was committed by now.
func (c *Change) Note(now Moment) {
	for last := c.at.Load(); last < int64(now) && !c.at.CompareAndSwap(last, int64(now)); {
		last = c.at.Load()
	}
}

// Since reports whether a load that began at that moment may have missed a change.
func (c *Change) Since(loaded Moment) bool { return c.at.Load() >= int64(loaded) }

// Changes has a Change for every id, in fixed memory. Ids that share one only cost each other a reload.
type Changes [1 << 16]Change

// Of is the Change for an id.
func (c *Changes) Of(id int64) *Change { return &c[uint16(id)] }
