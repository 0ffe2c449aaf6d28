package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// RequestEmailVerification sends the caller one mail for each key.
func (s *Shop) RequestEmailVerification(ctx context.Context, origin mutation.Origin, in models.RequestEmailVerificationInput) mutation.Result {
	customer, err := s.confirmSession(ctx, origin.Caller)
	if err != nil {
		return mutation.Result{Err: err}
	}
	if !customer.EmailVerified() {
		origin.Admit = func() error {
			return s.admitVerification(ctx, *customer.Email, string(customer.GlobalID())+" "+in.ClientMutationID)
		}
	}
	result := mutation.Run(ctx, s.Runner, origin, in, func(ctx context.Context, tx *mutation.Tx, _ models.Call, _ models.RequestEmailVerificationInput) (int64, error) {
		if customer.EmailVerified() {
			return 0, models.Refuse(models.ErrorCodeInvalidState, "The email is verified already.")
		}
		return addAccountMail(ctx, tx, *customer.Email, models.MailVerify)
	})
	if result.Err == nil && len(result.UserErrors) == 0 && !result.Replayed {
		s.queueAccountMail(ctx, result.ID)
	}
	result.ID = customer.ID
	return result
}

// admitVerification counts a request once, so that its retries do not use the quota up.
func (s *Shop) admitVerification(ctx context.Context, email, request string) error {
	if s.mailer == nil {
		return mailUnavailable("Email verification")
	}
	return s.countOnce(ctx, verificationsPerEmail, s.emailDigest(email), request)
}
