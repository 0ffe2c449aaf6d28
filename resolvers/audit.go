package resolvers

import (
	"context"
	"oncecart/models"
)

func (r *queryResolver) Audit(ctx context.Context) ([]models.AuditFinding, error) {
	return r.shop.Audit(ctx)
}
