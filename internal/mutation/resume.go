package mutation

import (
	"time"

	"oncecart/internal/db"
	"oncecart/models"
)

// MaxResumed is the most requests that Resume takes.
const MaxResumed = maxBatch

var completeRecords = db.NewUpdate[models.IdempotencyRecord]("status", "object_id", "errors")

// Resume runs a batch for requests whose Outcome was Pending, and completes their records. Every refusal is
// then final, since no caller is left to mend its input. It waits for nothing: a request whose Err is neither nil
// nor a refusal is still pending, unless that is ErrNotPending.
func Resume[In models.Input](r *Runner, mutation string, newBatch func() Batch[In], requests []*Request[In]) {
	for _, request := range requests {
		request.origin, request.resumed, request.deadline = Origin{Mutation: mutation}, true, time.Now().Add(patience)
	}
	NewBatcher(r, newBatch).settle(requests, trusting)
}
