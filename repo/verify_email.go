package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// VerifyEmail marks an email as its owner's. The token can do nothing more after that, so a repeat succeeds and changes nothing.
func (s *Shop) VerifyEmail(ctx context.Context, in models.VerifyEmailInput) error {
	if err := s.Runner.Check(in); err != nil {
		return err
	}
	mail, err := s.mailWithToken(ctx, models.MailVerify, in.Token)
	if err != nil {
		return err
	}
	return s.Runner.Transact(ctx, func(_ context.Context, tx *mutation.Tx) error {
		markVerified(tx, *mail.CustomerID)
		return nil
	})
}

func markVerified(tx *mutation.Tx, customerID int64) {
	tx.Queue(`UPDATE customers SET email_verified_at = now() WHERE id = $1 AND email IS NOT NULL AND email_verified_at IS NULL`, customerID)
}
