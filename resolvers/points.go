package resolvers

import (
	"context"
	"oncecart/graph"
	"oncecart/models"
)

func (r *customerResolver) Points(ctx context.Context, obj *models.Customer) (int32, error) {
	balance, err := loadBalance(ctx, obj.ID)
	return balance.Spendable(), err
}

func (r *customerResolver) PointEntries(ctx context.Context, obj *models.Customer, first *int32, after *string) (*models.Connection[models.PointEntry], error) {
	page, err := models.ParsePage("pointEntries", first, after)
	if err != nil {
		return nil, err
	}
	return loadCustomerPage(ctx, &requestOf(ctx).ledgers, obj.ID, page, r.shop.PointEntries)
}

func (r *mutationResolver) AdjustPoints(ctx context.Context, input models.AdjustPointsInput) (*models.AdjustPointsPayload, error) {
	result := run(ctx, input, r.shop.AdjustPoints)
	customer, err := subject(ctx, result, asReader(r.shop.Customer))
	return &models.AdjustPointsPayload{Payload: result.Payload, Customer: customer}, err
}

func (r *pointEntryResolver) Order(ctx context.Context, obj *models.PointEntry) (*models.Order, error) {
	if obj.OrderID == nil {
		return nil, nil
	}
	return loadOrder(ctx, *obj.OrderID)
}

func (r *Resolver) PointEntry() graph.PointEntryResolver { return &pointEntryResolver{r} }

type pointEntryResolver struct{ *Resolver }
