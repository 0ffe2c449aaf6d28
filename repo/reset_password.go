package repo

import (
	"context"
	"errors"

	"oncecart/internal/auth"
	"oncecart/internal/mutation"
	"oncecart/models"
)

var errTokenSpent = errors.New("the token no longer sets a password")

// ResetPassword sets a password for whoever reads the account's mail, and signs in past the limits on
// guesses. A token sets one password: a retry is a login with it.
func (s *Shop) ResetPassword(ctx context.Context, caller models.Caller, in models.ResetPasswordInput) (*models.SessionPayload, error) {
	if err := s.Runner.Check(in); err != nil {
		return nil, err
	}
	mail, err := s.mailWithToken(ctx, models.MailReset, in.Token)
	if err != nil {
		return nil, err
	}
	customer, err := s.spendResetToken(ctx, mail, in.NewPassword)
	if errors.Is(err, errTokenSpent) {
		return s.loginAgain(ctx, caller, *mail.CustomerID, in.NewPassword, errInvalidToken)
	} else if err != nil {
		return nil, err
	}
	s.Limiter.Forget(ctx, guessesPerAddress, s.networkDigest(caller, *customer.Email))
	return s.signIn(ctx, caller, customer)
}

func (s *Shop) spendResetToken(ctx context.Context, mail *models.AccountMail, password string) (customer *models.Customer, err error) {
	if mail.UsedAt != nil {
		return nil, errTokenSpent
	}
	hash, err := auth.HashPassword(ctx, password)
	if err != nil {
		return nil, err
	}
	err = s.Runner.Transact(ctx, func(ctx context.Context, tx *mutation.Tx) (err error) {
		if customer, err = lockCustomer(ctx, tx, *mail.CustomerID); err != nil {
			return err
		}
		if unused, err := touched(tx.NewUpdate().Model(mail).Set("used_at = now()").WherePK().Where("used_at IS NULL").Exec(ctx)); err != nil {
			return err
		} else if !unused {
			return errTokenSpent
		}
		customer.PasswordHash = &hash
		setPassword(tx, customer.ID, hash)
		markVerified(tx, customer.ID)
		return nil
	})
	return customer, err
}
