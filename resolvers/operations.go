package resolvers

import (
	"context"
	"oncecart/models"
)

func (r *queryResolver) IdempotencyRecords(ctx context.Context, clientMutationID string, customerID *models.ID) ([]models.KeyRecord, error) {
	return r.shop.IdempotencyRecords(ctx, clientMutationID, customerID)
}

func (r *queryResolver) LockWaits(ctx context.Context) ([]models.DatabaseSession, error) {
	return r.shop.LockWaits(ctx)
}
