package resolvers

import (
	"context"

	"oncecart/models"
)

type checkoutLoaders struct {
	balances loader[*models.PointBalance]
}

func (r *Resolver) addCheckoutNodes() {
	r.nodes[models.KindOrderRequest] = func(ctx context.Context, id models.ID) (models.Node, error) {
		return asNode(read(ctx, r.shop.OrderRequest, models.KeyOfOrderRequest(id)))
	}
}

func loadBalance(ctx context.Context, customerID int64) (*models.PointBalance, error) {
	q := requestOf(ctx)
	return q.balances.load(customerID, &q.customerIDs, func(ids []int64) (map[int64]*models.PointBalance, error) {
		balances, err := q.shop.PointBalances(ctx, ids)
		return indexBy(balances, func(b *models.PointBalance) int64 { return b.ID }), err
	})
}
