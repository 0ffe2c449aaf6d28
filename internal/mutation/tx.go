package mutation

import (
	"context"
	"fmt"
	"sync"

	"github.com/jackc/pgx/v5"

	"oncecart/internal/db"
	"oncecart/models"
)

// Tx is a write's transaction.
type Tx struct {
	*db.Tx

	events   []*models.Event
	policy   models.LockPolicy
	lastLock RowLock

	batched bool
	stance  stance
	known   *heldRows
	held    map[row]bool
}

// stance is how much trouble a transaction expects, from how the same requests have just fared.
type stance int

const (
	trusting stance = iota
	// lockingFirst follows a conflict: decide nothing unlocked.
	lockingFirst
	// probing follows a lock timeout: wait for no row, and find out which are held.
	probing
)

// Emit adds an event to the outbox when the transaction commits. Lock its subject first.
func (tx *Tx) Emit(event models.Event) { tx.events = append(tx.events, &event) }

// Under tells the runner which policy the write follows, for it to compare with the schema's.
// A write that only locks rows is PESSIMISTIC without saying so.
func (tx *Tx) Under(policy models.LockPolicy) { tx.policy = policy }

// undo takes back an ordinary write, and keeps the claim on its key.
func (tx *Tx) undo(ctx context.Context) error {
	tx.Discard()
	tx.events = nil
	// Not queued, since nothing can be prepared after a statement has failed.
	_, err := tx.ExecContext(ctx, "ROLLBACK TO SAVEPOINT write")
	return err
}

// RowLock is how one table's rows are locked. Both statements take an array of ids.
type RowLock struct {
	Table string
	// Rank is the table's place in the lock order.
	Rank int
	// Wait locks the rows in order of id. It is empty for a lock that a foreign key takes later.
	Wait string
	// Try locks the rows that are free, and returns an array of those that are held.
	Try string
}

// Lock queues the locking of rows. Statements queued after it see them as they are under the lock.
//
// It waits briefly for a row, unless that row has lately been found held. If it still is, the flush fails
// with ErrHeld; in a batch the flush succeeds, and the write must ask Held for each request.
func (tx *Tx) Lock(lock RowLock, ids ...int64) {
	if len(ids) == 0 {
		return
	}
	wait, try := []int64(nil), ids
	if tx.stance != probing {
		wait, try = tx.known.split(lock.Table, ids)
	}
	if lock.Wait != "" {
		if lock.Rank < tx.lastLock.Rank {
			panic(fmt.Sprintf("mutation: %s locked after %s, against the lock order", lock.Table, tx.lastLock.Table))
		}
		tx.lastLock = lock
		if tx.policy == "" {
			tx.policy = models.LockPolicyPessimistic
		}
		if len(wait) > 0 {
			tx.Queue(lock.Wait, wait)
		}
	}
	if len(try) > 0 {
		tx.Queue(lock.Try, try).QueryRow(func(result pgx.Row) error { return tx.noteHeld(lock.Table, try, result) })
	}
}

func (tx *Tx) noteHeld(table string, tried []int64, result pgx.Row) error {
	var held []int64
	if err := result.Scan(&held); err != nil {
		return err
	}
	tx.known.update(table, tried, held)
	if len(held) > 0 && !tx.batched {
		return ErrHeld
	}
	if tx.held == nil {
		tx.held = map[row]bool{}
	}
	for _, id := range held {
		tx.held[row{table, id}] = true
	}
	return nil
}

// MustLockFirst reports whether an optimistic write of these rows is bound to fail or has just done so.
func (tx *Tx) MustLockFirst(lock RowLock, ids []int64) bool {
	_, held := tx.known.split(lock.Table, ids)
	return tx.stance != trusting || len(held) > 0
}

// Held reports whether Lock passed over a row. It is neither missing nor sold out: answer ErrHeld.
func (tx *Tx) Held(lock RowLock, id int64) bool { return tx.held[row{lock.Table, id}] }

type row struct {
	table string
	id    int64
}

// maxHeldRows bounds what is remembered of rows that nobody asks for again. Forgetting costs one more timeout.
const maxHeldRows = 100_000

// heldRows remembers which rows were held when last tried, so that only the first batch waits for one.
type heldRows struct {
	mu   sync.Mutex
	rows map[row]bool
}

func (h *heldRows) split(table string, ids []int64) (free, held []int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.rows) == 0 {
		return ids, nil
	}
	for _, id := range ids {
		if h.rows[row{table, id}] {
			held = append(held, id)
		} else {
			free = append(free, id)
		}
	}
	return free, held
}

func (h *heldRows) update(table string, tried, held []int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.rows == nil || len(h.rows) > maxHeldRows {
		h.rows = map[row]bool{}
	}
	for _, id := range tried {
		delete(h.rows, row{table, id})
	}
	for _, id := range held {
		h.rows[row{table, id}] = true
	}
}
