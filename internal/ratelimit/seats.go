package ratelimit

import (
	"sync"
	"time"

	"oncecart/models"
)

// seatRetry is a guess, since nothing says when a seat will be given up.
const seatRetry = 5 * time.Second

// Seats allow so many things to be open at once.
type Seats struct {
	// Of says what is counted, for the refusal. No two kinds of seat share it.
	Of   string
	Most int
}

// occupancy has an entry only for those who hold a seat.
type occupancy struct {
	mu    sync.Mutex
	taken map[bucket]int
}

// Hold takes one of the seats that who has on this server. Its only error is a RATE_LIMITED refusal.
func (l *Limiter) Hold(seats Seats, who string) (release func(), err error) {
	key := bucket{seats.Of, who}
	l.seats.mu.Lock()
	defer l.seats.mu.Unlock()
	if l.on && l.seats.taken[key] >= seats.Most {
		return nil, models.Refuse(models.ErrorCodeRateLimited, "Too many %s. The limit is %d at once.", seats.Of, seats.Most).RetryAfter(seatRetry)
	}
	l.seats.taken[key]++
	return func() {
		l.seats.mu.Lock()
		defer l.seats.mu.Unlock()
		if l.seats.taken[key]--; l.seats.taken[key] == 0 {
			delete(l.seats.taken, key)
		}
	}, nil
}
