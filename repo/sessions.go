package repo

import (
	"context"
	"crypto/subtle"
	"strings"
	"time"

	"oncecart/internal/auth"
	"oncecart/internal/mutation"
	"oncecart/models"
)

const sessionLifetime = 30 * 24 * time.Hour

// Identify says whose a bearer token is. A shopper's session may have been ended since: the runner
// checks that inside each write, and reads call CheckSession.
func (s *Shop) Identify(ctx context.Context, token string) (models.Caller, error) {
	switch {
	case token == "":
		return models.Caller{}, nil
	case s.settings.AdminToken != "" && subtle.ConstantTimeCompare(auth.Hash(token), auth.Hash(s.settings.AdminToken)) == 1:
		return models.Staff, nil
	case strings.HasPrefix(token, auth.StaffKeyPrefix):
		if known, err := s.db.NewSelect().Table("staff_keys").Where("hash = ?", auth.Hash(token)).Exists(ctx); err != nil {
			return models.Caller{}, err
		} else if known {
			return models.Staff, nil
		}
	default:
		if caller, ok := s.Signer.Caller(token); ok {
			return caller, nil
		}
	}
	return models.Caller{}, models.ErrBadToken
}

// CheckSession refuses a shopper whose session has been ended.
func (s *Shop) CheckSession(ctx context.Context, caller models.Caller) error {
	if caller.SessionID == 0 {
		return nil
	}
	live, err := s.db.NewSelect().Table("sessions").Where("id = ?", caller.SessionID).Exists(ctx)
	if err == nil && !live {
		return models.ErrBadToken
	}
	return err
}

// Customer is the customer with this id, if the caller may see them.
func (s *Shop) Customer(ctx context.Context, caller models.Caller, id int64) (*models.Customer, error) {
	if !caller.CanSee(id) {
		return nil, nil
	}
	return one[models.Customer](ctx, s.db.NewSelect().Where("id = ?", id))
}

func (s *Shop) startSession(ctx context.Context, tx *mutation.Tx, customer *models.Customer) (*models.SessionPayload, error) {
	session := &models.Session{CustomerID: customer.ID, ExpiresAt: tx.Now.Add(sessionLifetime)}
	if _, err := tx.NewInsert().Model(session).Exec(ctx); err != nil {
		return nil, err
	}
	token, err := s.Signer.SessionToken(session, customer.Role())
	return &models.SessionPayload{Token: &token, Customer: customer}, err
}
