package repo

import (
	"context"
	"strings"

	"oncecart/internal/auth"
	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

// RegisterCustomer creates an account and signs in. It keeps no record of the request, which holds a
// password: a retry finds the email taken, and is a login.
func (s *Shop) RegisterCustomer(ctx context.Context, caller models.Caller, in models.RegisterCustomerInput) (session *models.SessionPayload, err error) {
	if err := s.Runner.Check(in); err != nil {
		return nil, err
	}
	hash, err := auth.HashPassword(ctx, in.Password)
	if err != nil {
		return nil, err
	}
	taken := false
	err = s.Runner.Transact(ctx, func(ctx context.Context, tx *mutation.Tx) error {
		customer := &models.Customer{Email: new(strings.TrimSpace(in.Email)), PasswordHash: &hash}
		_, err := tx.NewInsert().Model(customer).Exec(ctx)
		if taken = db.Violates(err, "customers_email"); taken {
			return errWrongCredentials
		} else if err != nil {
			return err
		}
		session, err = s.signIn(ctx, tx, caller, customer)
		return err
	})
	if taken {
		return s.Login(ctx, caller, models.LoginInput(in))
	}
	return session, err
}
