package resolvers

import (
	"context"
	"oncecart/graph"
	"oncecart/models"
)

func (r *customerResolver) Orders(ctx context.Context, obj *models.Customer, first *int32, after *string) (*models.Connection[models.Order], error) {
	page, err := models.ParsePage("orders", first, after)
	if err != nil {
		return nil, err
	}
	return loadOrderPage(ctx, obj.ID, page)
}

func (r *mutationResolver) UpdateRemark(ctx context.Context, input models.UpdateRemarkInput) (*models.OrderPayload, error) {
	return orderPayload(ctx, run(ctx, input, r.shop.UpdateRemark))
}

func (r *mutationResolver) CancelOrder(ctx context.Context, input models.CancelOrderInput) (*models.OrderPayload, error) {
	return orderPayload(ctx, run(ctx, input, r.shop.CancelOrder))
}

func (r *orderResolver) AccessToken(ctx context.Context, obj *models.Order) (string, error) {
	return r.shop.Signer.AccessToken(obj.GlobalID()), nil
}

func (r *orderResolver) Payments(ctx context.Context, obj *models.Order) ([]models.Payment, error) {
	return values(loadEntries(ctx, obj, paymentsOf))
}

func (r *orderResolver) Refunds(ctx context.Context, obj *models.Order) ([]models.Refund, error) {
	return values(loadEntries(ctx, obj, refundsOf))
}

func (r *orderResolver) Fulfillments(ctx context.Context, obj *models.Order) ([]models.Fulfillment, error) {
	return values(loadEntries(ctx, obj, fulfillmentsOf))
}

func (r *orderLineResolver) Variant(ctx context.Context, obj *models.OrderLine) (*models.Variant, error) {
	return loadVariant(ctx, obj.VariantID)
}

func (r *queryResolver) Order(ctx context.Context, id models.ID, accessToken *string) (*models.Order, error) {
	if accessToken != nil {
		order, err := r.shop.OrderByAccessToken(ctx, id, *accessToken)
		requestOf(ctx).sawOrders(order)
		return order, err
	}
	if caller, err := reader(ctx); err == nil && caller.Role == "" {
		return nil, models.ErrNoToken
	}
	return loadOrder(ctx, models.KindOrder.Row(id))
}

func (r *queryResolver) Orders(ctx context.Context, first *int32, after *string, filter *models.OrderFilter) (*models.Connection[models.Order], error) {
	page, err := models.ParsePage("orders", first, after)
	if err != nil {
		return nil, err
	}
	caller, err := reader(ctx)
	if err != nil {
		return nil, err
	}
	orders, err := r.shop.Orders(ctx, caller, models.Or(filter, models.OrderFilter{}), page)
	if err == nil {
		requestOf(ctx).sawOrders(orders.Nodes...)
	}
	return orders, err
}

func (r *Resolver) Order() graph.OrderResolver { return &orderResolver{r} }

func (r *Resolver) OrderLine() graph.OrderLineResolver { return &orderLineResolver{r} }

type (
	orderResolver     struct{ *Resolver }
	orderLineResolver struct{ *Resolver }
)
