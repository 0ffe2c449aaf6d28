package resolvers

import (
	"context"
	"oncecart/graph"
	"oncecart/models"
)

func (r *moneyResolver) Amount(ctx context.Context, obj *models.Money) (models.Decimal, error) {
	return r.shop.Currency.Format(*obj), nil
}

func (r *moneyResolver) CurrencyCode(ctx context.Context, obj *models.Money) (string, error) {
	return r.shop.Currency.Code, nil
}

func (r *mutationResolver) CreateGuestSession(ctx context.Context) (*models.SessionPayload, error) {
	return sessionPayload(r.shop.CreateGuestSession(ctx, begin(ctx).Caller))
}

func (r *queryResolver) Node(ctx context.Context, id models.ID) (models.Node, error) {
	return r.node(ctx, id)
}

func (r *Resolver) Money() graph.MoneyResolver { return &moneyResolver{r} }

func (r *Resolver) Mutation() graph.MutationResolver { return &mutationResolver{r} }

func (r *Resolver) Query() graph.QueryResolver { return &queryResolver{r} }

type (
	moneyResolver    struct{ *Resolver }
	mutationResolver struct{ *Resolver }
	queryResolver    struct{ *Resolver }
)
