package repo

import (
	"bytes"
	"context"

	"oncecart/internal/auth"
	"oncecart/internal/mutation"
	"oncecart/models"
)

// CreateStaffKey makes one key for each idempotency key. The token stays in this request's memory and the
// record names only the row, so a replay shows the key without it.
func (s *Shop) CreateStaffKey(ctx context.Context, origin mutation.Origin, in models.CreateStaffKeyInput) (*models.StaffKeyPayload, error) {
	token := auth.NewStaffKey()
	result := mutation.Run(ctx, s.Runner, origin, in, func(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.CreateStaffKeyInput) (int64, error) {
		return insertStaffKey(ctx, tx.Conn, in.Name, token)
	})
	if result.Err != nil {
		return nil, result.Err
	}
	key, err := s.StaffKey(ctx, origin.Caller, result.ID)
	payload := &models.StaffKeyPayload{Payload: result.Payload, StaffKey: key}
	// Not "unless replayed": after a lost COMMIT the request replays its own write.
	if key != nil && bytes.Equal(key.Hash, auth.Hash(token)) {
		payload.Token = &token
	}
	return payload, err
}
