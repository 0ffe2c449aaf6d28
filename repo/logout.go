package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// Logout ends the caller's session, if it has not ended already.
func (s *Shop) Logout(ctx context.Context, caller models.Caller) error {
	return s.Runner.Transact(ctx, func(_ context.Context, tx *mutation.Tx) error {
		tx.Queue(`DELETE FROM sessions WHERE id = $1`, caller.SessionID)
		return nil
	})
}
