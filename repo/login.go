package repo

import (
	"context"
	"strings"

	"oncecart/internal/auth"
	"oncecart/internal/mutation"
	"oncecart/models"
)

var errWrongCredentials = models.Refuse(models.ErrorCodeInvalidCredentials, "The email and the password do not match.")

// Login signs in to an account.
func (s *Shop) Login(ctx context.Context, caller models.Caller, in models.LoginInput) (session *models.SessionPayload, err error) {
	if err := s.Runner.Check(in); err != nil {
		return nil, err
	}
	customer, err := one[models.Customer](ctx, s.db.NewSelect().
		Where("email IS NOT NULL AND lower(email) = lower(?)", strings.TrimSpace(in.Email)))
	if err != nil {
		return nil, err
	}
	if matches, err := auth.PasswordMatches(ctx, in.Password, models.Or(customer, models.Customer{}).PasswordHash); err != nil {
		return nil, err
	} else if !matches {
		return nil, errWrongCredentials
	}
	err = s.Runner.Transact(ctx, func(ctx context.Context, tx *mutation.Tx) (err error) {
		session, err = s.signIn(ctx, tx, caller, customer)
		return err
	})
	return session, err
}

func (s *Shop) signIn(ctx context.Context, tx *mutation.Tx, caller models.Caller, customer *models.Customer) (*models.SessionPayload, error) {
	if caller.Role == models.RoleGuest {
		if err := mergeGuest(ctx, tx, caller.CustomerID, customer.ID); err != nil {
			return nil, err
		}
	}
	return s.startSession(ctx, tx, customer)
}
