package resolvers

import (
	"context"
	"oncecart/graph"
	"oncecart/internal/live"
	"oncecart/models"
	"oncecart/repo"
)

func (r *subscriptionResolver) OrderUpdated(ctx context.Context, id models.ID, accessToken *string) (<-chan *models.Order, error) {
	live.Watch(ctx, repo.ObjectTopic(id))
	order, err := r.Query().Order(ctx, id, accessToken)
	return current(order), found(order, "order", err)
}

func (r *subscriptionResolver) OrderRequestUpdated(ctx context.Context, clientMutationID string) (<-chan *models.OrderRequest, error) {
	live.Watch(ctx, repo.OrderRequestTopic(newcomer(ctx).CustomerID, clientMutationID))
	request, err := r.Query().OrderRequest(ctx, clientMutationID)
	if request != nil && request.Status != models.OrderRequestStatusProcessing {
		live.Finish(ctx)
	}
	return current(request), err
}

func (r *subscriptionResolver) StockChanged(ctx context.Context, variantID models.ID) (<-chan *models.Variant, error) {
	live.Watch(ctx, repo.ObjectTopic(variantID))
	if _, err := requestOf(ctx).bearer(ctx); err != nil {
		return nil, err
	}
	variant, err := loadVariant(ctx, models.KindVariant.Row(variantID))
	return current(variant), found(variant, "variant", err)
}

func (r *Resolver) Subscription() graph.SubscriptionResolver { return &subscriptionResolver{r} }

type subscriptionResolver struct{ *Resolver }
