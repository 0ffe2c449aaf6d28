package repo

import (
	"context"
	"errors"

	"oncecart/internal/auth"
	"oncecart/internal/mutation"
	"oncecart/models"
)

func wrongPassword(field string) error {
	return models.Refuse(models.ErrorCodeInvalidCredentials, "The password is wrong.").At(field)
}

// ChangePassword ends every session, the caller's too, and starts a new one. A retry so arrives with a
// session that has ended, and is a login with the new password.
func (s *Shop) ChangePassword(ctx context.Context, caller models.Caller, in models.ChangePasswordInput) (*models.SessionPayload, error) {
	if err := s.Runner.Check(in); err != nil {
		return nil, err
	}
	customer, err := s.replacePassword(ctx, caller, in)
	if errors.Is(err, models.ErrBadToken) {
		return s.loginAgain(ctx, caller, caller.CustomerID, in.NewPassword, err)
	} else if err != nil {
		return nil, err
	}
	return s.signIn(ctx, caller, customer)
}

func (s *Shop) replacePassword(ctx context.Context, caller models.Caller, in models.ChangePasswordInput) (*models.Customer, error) {
	customer, err := s.confirmOwner(ctx, caller, in.CurrentPassword, "currentPassword")
	if err != nil {
		return nil, err
	}
	hash, err := auth.HashPassword(ctx, in.NewPassword)
	if err != nil {
		return nil, err
	}
	customer.PasswordHash = &hash
	return customer, s.Runner.Transact(ctx, func(ctx context.Context, tx *mutation.Tx) error {
		if _, err := lockCustomer(ctx, tx, customer.ID); err != nil {
			return err
		}
		// Every change of password ends the session, so while it lasts the password is the one confirmed.
		if err := checkSession(ctx, tx, caller); err != nil {
			return err
		}
		setPassword(tx, customer.ID, hash)
		return nil
	})
}

// confirmOwner asks a signed-in caller for the password again, which a stolen token does not give. A guest has none.
func (s *Shop) confirmOwner(ctx context.Context, caller models.Caller, password, field string) (*models.Customer, error) {
	customer, err := s.confirmSession(ctx, caller)
	if err != nil || caller.Role == models.RoleGuest {
		return customer, err
	}
	return customer, s.checkPassword(ctx, caller, customer, password, wrongPassword(field))
}

// setPassword also ends all else that could open the account. Lock the customer first.
func setPassword(tx *mutation.Tx, customerID int64, hash string) {
	tx.Queue(`UPDATE customers SET password_hash = $2, known_networks = NULL WHERE id = $1`, customerID, hash)
	tx.Queue(`DELETE FROM sessions WHERE customer_id = $1`, customerID)
	tx.Queue(`DELETE FROM account_mails WHERE customer_id = $1 AND purpose = 'RESET' AND used_at IS NULL`, customerID)
}
