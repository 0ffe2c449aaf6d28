package mutation

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/jackc/pgx/v5"

	"oncecart/internal/db"
	"oncecart/models"
)

// Keys are claimed with advisory locks because those can be tried: an insert would wait for a duplicate
// in flight, and the whole batch with it. The records' primary key still has the last word.
// The shared lock on the caller is what ExcludeCaller waits for.
const tryClaims = `SELECT array_agg(pg_try_advisory_xact_lock(key) AND pg_try_advisory_xact_lock_shared(-caller) ORDER BY position)
	FROM unnest($1::bigint[], $2::bigint[]) WITH ORDINALITY AS claim (key, caller, position)`

const liveSessions = `SELECT array_agg(id) FROM sessions WHERE id = ANY($1)`

// recordsOfKeys selects the records for arrays of callers ($1) and keys ($2) in one scope, standing in
// for those that are past their retention but whose key is kept on a row.
const recordsOfKeys = `FROM unnest($1::bigint[], $2::text[]) AS wanted (caller_id, key), LATERAL (
		SELECT scope, fingerprint, status, object_id, errors, trace_id, created_at FROM idempotency_records
		WHERE caller_id = wanted.caller_id AND key = wanted.key AND scope = '%[1]s'
		UNION ALL
		SELECT scope, fingerprint, 'SUCCEEDED', object_id, NULL, '', now() FROM kept_keys
		WHERE caller_id = wanted.caller_id AND key = wanted.key AND scope = '%[1]s'
		LIMIT 1) AS found`

var (
	recordSelects sync.Map // by scope
	insertRecords = db.NewInsert[models.IdempotencyRecord]()
	insertEvents  = db.NewInsert[models.Event]()
)

// selectRecords has the scope, a mutation's name, in its text. The plan then leaves out the other scopes' tables.
func selectRecords(scope string) db.Select[models.IdempotencyRecord] {
	known, ok := recordSelects.Load(scope)
	if !ok {
		known, _ = recordSelects.LoadOrStore(scope, db.NewSelect[models.IdempotencyRecord](fmt.Sprintf(recordsOfKeys, scope)))
	}
	return known.(db.Select[models.IdempotencyRecord])
}

type scopedKey struct {
	caller int64
	key    string
}

// claims is what the database said of a batch's keys and sessions.
type claims struct {
	won     []bool
	live    []int64
	records map[scopedKey]*models.IdempotencyRecord
}

// claim queues the locking of a batch's keys. The look-ups are statements of their own, so that they
// see whatever committed before the locks were won.
func claim[In any](tx *Tx, batch []*Request[In]) *claims {
	if batch[0].Key == "" { // from Transact
		return nil
	}
	scope, size := batch[0].origin.scope(), len(batch)
	hashes, callers, sessions, keys := make([]int64, size), make([]int64, size), make([]int64, size), make([]string, size)
	for i, request := range batch {
		callers[i], sessions[i], keys[i] = request.CustomerID, request.SessionID, request.Key
		hashes[i] = int64(xxhash.Sum64String(scope+" "+strconv.FormatInt(request.CustomerID, 10)+" "+request.Key) >> 1)
	}
	c := &claims{records: map[scopedKey]*models.IdempotencyRecord{}}
	tx.Queue(tryClaims, hashes, callers).QueryRow(func(row pgx.Row) error { return row.Scan(&c.won) })
	tx.Queue(liveSessions, sessions).QueryRow(func(row pgx.Row) error { return row.Scan(&c.live) })
	selectRecords(scope).Queue(tx.Tx, func(r *models.IdempotencyRecord) { c.records[scopedKey{r.CallerID, r.Key}] = r }, callers, keys)
	return c
}

// admit answers the requests that need no work, and returns the rest.
func admit[In any](c *claims, batch []*Request[In]) []*Request[In] {
	if c == nil {
		return batch
	}
	slices.Sort(c.live)
	fresh := make([]*Request[In], 0, len(batch))
	taken := make(map[scopedKey]bool, len(batch))
	for i, request := range batch {
		key := scopedKey{request.CustomerID, request.Key}
		_, signedIn := slices.BinarySearch(c.live, request.SessionID)
		switch first := c.records[key]; {
		case request.resumed && (first == nil || first.Status != models.OrderRequestStatusProcessing):
			request.Err = ErrNotPending
		case request.resumed && (!c.won[i] || taken[key]):
			request.Err = errKeyInFlight
		case request.resumed:
			taken[key] = true
			fresh = append(fresh, request)
		case !signedIn && !request.IsStaff():
			request.Err = models.ErrBadToken
		case first != nil:
			request.replay(first)
		case !c.won[i] || taken[key]:
			request.Err = errKeyInFlight
		case request.veto != nil:
			request.Err = request.veto
		default:
			taken[key], request.inDoubt = true, false
			fresh = append(fresh, request)
		}
	}
	return fresh
}

func (r *Request[In]) replay(first *models.IdempotencyRecord) {
	if !bytes.Equal(first.Fingerprint, r.Fingerprint) {
		r.Err = models.Refuse(models.ErrorCodeIdempotencyKeyReused,
			"This clientMutationId was used with other input. Use a new one for a new action.").At("clientMutationId")
		return
	}
	if first.Status == models.OrderRequestStatusProcessing && r.origin.Scope == "" {
		r.Err = errKeyInFlight // only the mutation that queued it can answer "accepted"
		return
	}
	r.ID, r.Err, r.replayed = first.ObjectID, first.Errors.Err(), first
}

// record stores the outcomes that a retry must get too.
func record[In any](tx *Tx, batch []*Request[In]) []*models.IdempotencyRecord {
	records := make([]*models.IdempotencyRecord, 0, len(batch))
	for _, request := range batch {
		status := models.OrderRequestStatusSucceeded
		refusal, refused := asRefusal(request.Err)
		switch {
		case refused && (refusal.Final() || request.resumed):
			status = models.OrderRequestStatusFailed
		case request.Err != nil:
			continue
		case request.Pending:
			status = models.OrderRequestStatusProcessing
		}
		if request.Key != "" {
			records = append(records, &models.IdempotencyRecord{
				CallerID: request.CustomerID, Key: request.Key, Scope: request.origin.scope(), Fingerprint: request.Fingerprint,
				Status: status, ObjectID: request.ID, Errors: refusal, TraceID: request.origin.TraceID, CreatedAt: tx.Now,
			})
		}
	}
	if batch[0].resumed {
		completeRecords.Queue(tx.Tx, records...)
	} else {
		insertRecords.Queue(tx.Tx, records...)
	}
	return records
}

// Record is what became of a caller's key, or nil if nothing has yet.
func (r *Runner) Record(ctx context.Context, caller models.Caller, mutation, key string) (*models.IdempotencyRecord, error) {
	if checkKey(key) != nil {
		return nil, nil
	}
	records, err := selectRecords(mutation).All(ctx, r.db, []int64{caller.CustomerID}, []string{key})
	if len(records) == 0 {
		return nil, err
	}
	return records[0], err
}

// ExcludeCaller waits for the customer's writes in flight, and keeps new ones out until the transaction ends.
// Whatever moves or erases a customer's things needs it, or a write could land behind its back.
func (tx *Tx) ExcludeCaller(ctx context.Context, customerID int64) error {
	tx.Queue(`SELECT pg_advisory_xact_lock(-$1::bigint)`, customerID)
	if err := tx.Flush(ctx); err != nil {
		return fmt.Errorf("excluding customer %d: %w", customerID, err)
	}
	return nil
}
