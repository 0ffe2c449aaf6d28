package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// CreateGuestSession signs in a new shopper with no account.
func (s *Shop) CreateGuestSession(ctx context.Context, caller models.Caller) (session *models.SessionPayload, err error) {
	if err := s.Limiter.Shared(ctx, guestsPerAddress, caller.Address); err != nil {
		return nil, err
	}
	err = s.Runner.Transact(ctx, func(ctx context.Context, tx *mutation.Tx) error {
		guest := &models.Customer{}
		if _, err := tx.NewInsert().Model(guest).Exec(ctx); err != nil {
			return err
		}
		session, err = s.startSession(ctx, tx, guest)
		return err
	})
	return session, err
}
