package repo

import (
	"context"

	"oncecart/models"
)

// OrderRequest is what became of the caller's key, or nil if nothing has yet.
func (s *Shop) OrderRequest(ctx context.Context, caller models.Caller, key string) (*models.OrderRequest, error) {
	record, err := s.Runner.Record(ctx, caller, orderScope, key)
	if record == nil || err != nil {
		return nil, err
	}
	return &models.OrderRequest{ClientMutationID: key, Status: record.Status, UserErrors: record.Errors, OrderID: record.ObjectID}, nil
}
