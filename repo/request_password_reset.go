package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// RequestPasswordReset mails a token if the email has an account. It does the same work if not, so that
// neither its answer, its limits nor its time tell who has one.
func (s *Shop) RequestPasswordReset(ctx context.Context, caller models.Caller, in models.RequestPasswordResetInput) error {
	if err := s.Runner.Check(in); err != nil {
		return err
	}
	if s.mailer == nil {
		return mailUnavailable("Password reset")
	}
	if err := s.Limiter.Shared(ctx, resetsPerAddress, caller.Address); err != nil {
		return err
	}
	if err := s.Limiter.Shared(ctx, resetsPerEmail, s.emailDigest(in.Email)); err != nil {
		return err
	}
	var mailID int64
	// A caller who hangs up must not use up the owner's quota and leave them no mail.
	err := s.Runner.Transact(context.WithoutCancel(ctx), func(ctx context.Context, tx *mutation.Tx) (err error) {
		mailID, err = addAccountMail(ctx, tx, in.Email, models.MailReset)
		return err
	})
	if err == nil {
		s.queueAccountMail(ctx, mailID)
	}
	return err
}
