package resolvers

import (
	"context"
	"oncecart/models"
)

func (r *mutationResolver) CreateStaffKey(ctx context.Context, input models.CreateStaffKeyInput) (*models.StaffKeyPayload, error) {
	return r.shop.CreateStaffKey(ctx, begin(ctx), input)
}

func (r *mutationResolver) RevokeStaffKey(ctx context.Context, input models.RevokeStaffKeyInput) (*models.StaffKeyPayload, error) {
	return staffKeyPayload(ctx, run(ctx, input, r.shop.RevokeStaffKey))
}

func (r *queryResolver) StaffKeys(ctx context.Context, first *int32, after *string) (*models.Connection[models.StaffKey], error) {
	page, err := models.ParsePage("staffKeys", first, after)
	if err != nil {
		return nil, err
	}
	return r.shop.StaffKeys(ctx, page)
}
