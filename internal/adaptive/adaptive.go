// Package adaptive chooses between optimistic and pessimistic locking for each row, from how often
// optimism has lately failed on this server. Either choice is safe, so servers need not agree.
package adaptive

import (
	"slices"
	"sync"
	"time"

	"oncecart/internal/metrics"
)

const (
	// An attempt's weight makes the rate an average over about the last 20, so one conflict alone is not enough.
	weight    = 0.05
	threshold = 0.10
	// coolDown is how long a row stays pessimistic before optimism gets another try.
	coolDown = 5 * time.Second
	// maxRows bounds the memory. Forgetting a row costs only a few conflicts.
	maxRows = 100_000
)

var (
	turnedPessimistic = metrics.PolicySwitches.WithLabelValues("pessimistic")
	turnedOptimistic  = metrics.PolicySwitches.WithLabelValues("optimistic")
)

// Tracker keeps the conflict rates of rows that have had conflicts. The zero value is ready to use.
type Tracker struct {
	mu   sync.Mutex
	rows map[int64]contention
}

type contention struct {
	rate     float64
	hotUntil time.Time
}

// AnyHot reports whether one of the rows should be locked before it is read.
func (t *Tracker) AnyHot(ids []int64, now time.Time) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.ContainsFunc(ids, func(id int64) bool { return now.Before(t.rows[id].hotUntil) })
}

// Observe counts one optimistic attempt on a row.
func (t *Tracker) Observe(id int64, conflicted bool, now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	before := t.rows[id].rate
	rate := before * (1 - weight)
	if conflicted {
		rate += weight
	}
	if before <= threshold && rate > threshold {
		turnedPessimistic.Inc()
	} else if before > threshold && rate <= threshold {
		turnedOptimistic.Inc()
	}
	switch {
	case rate > threshold:
		t.set(id, contention{rate: rate, hotUntil: now.Add(coolDown)})
	case rate > weight/100:
		t.set(id, contention{rate: rate})
	default:
		delete(t.rows, id)
	}
}

// Heat makes a row pessimistic for a while, whatever its rate.
func (t *Tracker) Heat(id int64, now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.set(id, contention{hotUntil: now.Add(coolDown)})
}

func (t *Tracker) set(id int64, state contention) {
	if t.rows == nil || len(t.rows) > maxRows {
		t.rows = map[int64]contention{}
	}
	t.rows[id] = state
}
