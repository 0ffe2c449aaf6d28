package resolvers

import (
	"context"
	"oncecart/graph"
	"oncecart/models"
)

func (r *mutationResolver) RegisterCustomer(ctx context.Context, input models.RegisterCustomerInput) (*models.SessionPayload, error) {
	return sessionPayload(r.shop.RegisterCustomer(ctx, newcomer(ctx), input))
}

func (r *mutationResolver) Login(ctx context.Context, input models.LoginInput) (*models.SessionPayload, error) {
	return sessionPayload(r.shop.Login(ctx, newcomer(ctx), input))
}

func (r *queryResolver) Viewer(ctx context.Context) (*models.Customer, error) {
	caller, err := reader(ctx)
	if err != nil || caller.CustomerID == 0 {
		return nil, err
	}
	return r.shop.Customer(ctx, caller, caller.CustomerID)
}

func (r *Resolver) Customer() graph.CustomerResolver { return &customerResolver{r} }

type customerResolver struct{ *Resolver }
