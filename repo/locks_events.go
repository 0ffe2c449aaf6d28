package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// lockWebhookList has those who add a webhook take turns. The list has no row of its own to lock.
func lockWebhookList(ctx context.Context, tx *mutation.Tx) error {
	tx.Under(models.LockPolicyPessimistic)
	tx.Queue(`SELECT pg_advisory_xact_lock(hashtext('oncecart'), hashtext('webhooks'))`)
	return tx.Flush(ctx)
}

// lockOldRecords takes the finished records older than $3 on the pages from $1 up to $2. It waits for none, so it
// cannot deadlock with a login that is moving them; one that it passes over is met on the next lap.
const lockOldRecords = `SELECT ctid FROM idempotency_records
	WHERE ctid >= format('(%s,0)', $1::bigint)::tid AND ctid < format('(%s,0)', $2::bigint)::tid
	AND created_at < now() - $3::interval AND status <> 'PROCESSING' FOR UPDATE SKIP LOCKED`
