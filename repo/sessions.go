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
	case s.settings.AdminToken != "" && subtle.ConstantTimeCompare(auth.Hash(token), s.adminTokenHash) == 1:
		return models.Staff, nil
	case strings.HasPrefix(token, auth.StaffKeyPrefix):
		if known, err := s.liveStaffKeys.Get(ctx, string(auth.Hash(token))); err != nil {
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
	return refuseEnded(s.Runner.SessionIsLive(ctx, caller.SessionID))
}

// checkSession is CheckSession for a write that has no key, and so none of the runner's checks.
func checkSession(ctx context.Context, tx *mutation.Tx, caller models.Caller) error {
	return refuseEnded(tx.NewSelect().Table("sessions").Where("id = ?", caller.SessionID).Exists(ctx))
}

func refuseEnded(live bool, err error) error {
	if err == nil && !live {
		return models.ErrBadToken
	}
	return err
}

// confirmSession is the caller's row as it was while their session was live. It is read first, so it is
// from before any change of password or deletion.
func (s *Shop) confirmSession(ctx context.Context, caller models.Caller) (*models.Customer, error) {
	customer, err := s.Customer(ctx, caller, caller.CustomerID)
	if err != nil {
		return nil, err
	}
	return customer, s.CheckSession(ctx, caller)
}

func (s *Shop) startSession(ctx context.Context, tx *mutation.Tx, customer *models.Customer) (*models.SessionPayload, error) {
	session := &models.Session{CustomerID: customer.ID, ExpiresAt: tx.Now.Add(sessionLifetime)}
	if _, err := tx.NewInsert().Model(session).Exec(ctx); err != nil {
		return nil, err
	}
	return s.handOut(session, customer)
}

func (s *Shop) handOut(session *models.Session, customer *models.Customer) (*models.SessionPayload, error) {
	token, err := s.Signer.SessionToken(session, customer.Role())
	return &models.SessionPayload{Token: &token, Customer: customer}, err
}
