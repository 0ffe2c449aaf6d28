package repo

import (
	"context"
	"errors"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// DeleteAccount erases the caller. It keeps no record of the request, which holds a password: a retry
// finds the account deleted, and succeeds.
func (s *Shop) DeleteAccount(ctx context.Context, caller models.Caller, in models.DeleteAccountInput) error {
	if err := s.Runner.Check(in); err != nil {
		return err
	}
	_, err := s.confirmOwner(ctx, caller, models.Or(in.Password, ""), "password")
	if err == nil {
		err = s.Runner.Transact(ctx, func(ctx context.Context, tx *mutation.Tx) error {
			if _, err := isolateCustomer(ctx, tx, caller.CustomerID); err != nil {
				return err
			}
			if err := checkSession(ctx, tx, caller); err != nil {
				return err
			}
			return erase(ctx, tx, caller.CustomerID)
		})
	}
	if errors.Is(err, models.ErrBadToken) {
		if customer, err := s.Customer(ctx, caller, caller.CustomerID); err != nil || customer != nil && customer.DeletedAt != nil {
			return err
		}
	}
	return err
}
