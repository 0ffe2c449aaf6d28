package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// RenewSession prolongs the caller's session. Its earlier tokens work until they expire, so an answer
// that is lost, or another tab, signs nobody out.
func (s *Shop) RenewSession(ctx context.Context, caller models.Caller) (renewed *models.SessionPayload, err error) {
	err = s.Runner.Transact(ctx, func(ctx context.Context, tx *mutation.Tx) error {
		session := &models.Session{ID: caller.SessionID, CustomerID: caller.CustomerID, ExpiresAt: tx.Now.Add(sessionLifetime)}
		if live, err := touched(tx.NewUpdate().Model(session).Column("expires_at").WherePK().Exec(ctx)); err != nil {
			return err
		} else if !live {
			return models.ErrBadToken
		}
		customer := &models.Customer{ID: caller.CustomerID}
		if err := tx.NewSelect().Model(customer).WherePK().Scan(ctx); err != nil {
			return err
		}
		renewed, err = s.handOut(session, customer)
		return err
	})
	return renewed, err
}
