package repo

import (
	"context"
	"database/sql"
	"errors"

	"oncecart/internal/auth"
	"oncecart/internal/mutation"
	"oncecart/models"
)

// knownNetworks is how many of the networks that an owner signed in from are remembered.
const knownNetworks = 10

var errWrongCredentials = models.Refuse(models.ErrorCodeInvalidCredentials, "The email and the password do not match.")

// Login signs in to an account.
func (s *Shop) Login(ctx context.Context, caller models.Caller, in models.LoginInput) (*models.SessionPayload, error) {
	if err := s.Runner.Check(in); err != nil {
		return nil, err
	}
	customer, err := one[models.Customer](ctx, withEmail(s.db.NewSelect(), in.Email))
	if err != nil {
		return nil, err
	}
	if customer == nil {
		customer = &models.Customer{Email: &in.Email}
	}
	if err := s.checkPassword(ctx, caller, customer, in.Password, errWrongCredentials); err != nil {
		return nil, err
	}
	return s.signIn(ctx, caller, customer)
}

// loginAgain answers the retry of a write that set a password, by signing in with it. wrong is the answer if it is no such retry.
func (s *Shop) loginAgain(ctx context.Context, caller models.Caller, customerID int64, password string, wrong error) (*models.SessionPayload, error) {
	customer, err := s.Customer(ctx, models.Staff, customerID)
	if err != nil {
		return nil, err
	}
	if customer == nil || customer.Email == nil {
		return nil, wrong
	}
	if err := s.checkPassword(ctx, caller, customer, password, wrong); err != nil {
		return nil, err
	}
	return s.signIn(ctx, caller, customer)
}

// checkPassword is the only way to test a password, so that no mutation offers guesses past the limits.
func (s *Shop) checkPassword(ctx context.Context, caller models.Caller, customer *models.Customer, password string, wrong error) error {
	if err := s.admitGuess(ctx, caller, *customer.Email); err != nil {
		return err
	}
	if matches, err := auth.PasswordMatches(ctx, password, customer.PasswordHash); err != nil {
		return err
	} else if !matches {
		return wrong
	}
	s.Limiter.Forget(ctx, guessesPerAddress, s.networkDigest(caller, *customer.Email))
	return nil
}

// signIn starts a session for a caller who knows the password that customer was read with.
func (s *Shop) signIn(ctx context.Context, caller models.Caller, customer *models.Customer) (session *models.SessionPayload, err error) {
	err = s.Runner.Transact(ctx, func(ctx context.Context, tx *mutation.Tx) (err error) {
		session, err = s.signInWithin(ctx, tx, caller, customer)
		return err
	})
	return session, err
}

func (s *Shop) signInWithin(ctx context.Context, tx *mutation.Tx, caller models.Caller, customer *models.Customer) (*models.SessionPayload, error) {
	if caller.Role == models.RoleGuest {
		if err := mergeGuest(ctx, tx, caller, customer.ID); err != nil {
			return nil, err
		}
	}
	// This holds the row until the session is stored. A change of password either comes first and fails
	// the condition, or comes after and ends the session.
	current := &models.Customer{ID: customer.ID}
	err := tx.NewUpdate().Model(current).WherePK().Where("password_hash = ?", customer.PasswordHash).
		Set("known_networks = (array_prepend(?0::text, array_remove(known_networks, ?0)))[:?1]", s.networkDigest(caller, *customer.Email), knownNetworks).
		Returning("?Columns").Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, errWrongCredentials
	} else if err != nil {
		return nil, err
	}
	return s.startSession(ctx, tx, current)
}
