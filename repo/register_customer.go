package repo

import (
	"context"
	"errors"
	"strings"

	"oncecart/internal/auth"
	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

var errEmailTaken = errors.New("the email has an account")

// RegisterCustomer creates an account and signs in. It keeps no record of the request, which holds a
// password: a retry finds the email taken, and is a login.
func (s *Shop) RegisterCustomer(ctx context.Context, caller models.Caller, in models.RegisterCustomerInput) (*models.SessionPayload, error) {
	if err := s.Runner.Check(in); err != nil {
		return nil, err
	}
	if err := s.Limiter.Shared(ctx, registrationsPerAddress, caller.Address); err != nil {
		return nil, err
	}
	session, err := s.createAccount(ctx, caller, in)
	if errors.Is(err, errEmailTaken) {
		return s.Login(ctx, caller, models.LoginInput(in))
	}
	return session, err
}

func (s *Shop) createAccount(ctx context.Context, caller models.Caller, in models.RegisterCustomerInput) (session *models.SessionPayload, err error) {
	// Looking first saves a retry the cost of a second hash. The unique index decides.
	if taken, err := withEmail(s.db.NewSelect().Table("customers"), in.Email).Exists(ctx); err != nil {
		return nil, err
	} else if taken {
		return nil, errEmailTaken
	}
	hash, err := auth.HashPassword(ctx, in.Password)
	if err != nil {
		return nil, err
	}
	var mailID int64
	mailed := s.mailer != nil && s.Limiter.Shared(ctx, verificationsPerEmail, s.emailDigest(in.Email)) == nil
	err = s.Runner.Transact(ctx, func(ctx context.Context, tx *mutation.Tx) error {
		customer := &models.Customer{Email: new(strings.TrimSpace(in.Email)), PasswordHash: &hash}
		_, err := tx.NewInsert().Model(customer).Exec(ctx)
		if db.Violates(err, "customers_email") {
			return errEmailTaken
		} else if err != nil {
			return err
		}
		if session, err = s.signInWithin(ctx, tx, caller, customer); err == nil && mailed {
			mailID, err = addAccountMail(ctx, tx, in.Email, models.MailVerify)
		}
		return err
	})
	if err == nil && mailed {
		s.queueAccountMail(ctx, mailID)
	}
	return session, err
}
