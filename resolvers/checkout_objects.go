package resolvers

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

type checkoutLoaders struct {
	balances    loader[*models.PointBalance]
	wallets     loaderFamily[models.Page, *models.IssuedCouponConnection]
	ledgers     loaderFamily[models.Page, *models.PointEntryConnection]
	latestCarts loader[*models.Cart]
}

func (r *Resolver) addCheckoutNodes() {
	r.nodes[models.KindOrderRequest] = func(ctx context.Context, id models.ID) (models.Node, error) {
		return asNode(read(ctx, r.shop.OrderRequest, models.KeyOfOrderRequest(id)))
	}
	r.nodes[models.KindCart] = byRow(loadCart)
	r.nodes[models.KindCartLine] = func(ctx context.Context, id models.ID) (models.Node, error) {
		cart, err := loadCart(ctx, models.CartOfLine(id))
		if cart == nil {
			return nil, err
		}
		return asNode(cart.Line(id), err)
	}
	r.nodes[models.KindCoupon] = byRow(asReader(r.shop.Coupon))
	r.nodes[models.KindIssuedCoupon] = byRow(asReader(r.shop.IssuedCoupon))
	r.nodes[models.KindFlashSale] = byRow(asReader(r.shop.FlashSale))
	r.nodes[models.KindShippingMethod] = byRow(r.shop.ShippingMethod)
	r.nodes[models.KindTaxRate] = byRow(asReader(r.shop.TaxRate))
}

func loadBalance(ctx context.Context, customerID int64) (*models.PointBalance, error) {
	q := requestOf(ctx)
	return q.balances.load(customerID, &q.customerIDs, func(ids []int64) (map[int64]*models.PointBalance, error) {
		balances, err := q.shop.PointBalances(ctx, ids)
		return indexBy(balances, func(b *models.PointBalance) int64 { return b.ID }), err
	})
}

func loadCustomerPage[V any](ctx context.Context, family *loaderFamily[models.Page, V], customerID int64, page models.Page,
	fetch func(context.Context, []int64, models.Page) (map[int64]V, error),
) (V, error) {
	return family.of(page).load(customerID, &requestOf(ctx).customerIDs, func(ids []int64) (map[int64]V, error) { return fetch(ctx, ids, page) })
}

func (l *loaders) sawCart(cart *models.Cart) {
	if cart != nil {
		for _, item := range cart.Items {
			l.variantIDs.add(item.VariantID)
		}
	}
}

func loadCart(ctx context.Context, id int64) (*models.Cart, error) {
	q := requestOf(ctx)
	cart, err := read(ctx, q.shop.Cart, id)
	q.sawCart(cart)
	return cart, err
}

func loadLatestCart(ctx context.Context, customerID int64) (*models.Cart, error) {
	q := requestOf(ctx)
	return q.latestCarts.load(customerID, &q.customerIDs, func(ids []int64) (map[int64]*models.Cart, error) {
		carts, err := q.shop.LatestCarts(ctx, ids)
		for _, cart := range carts {
			q.sawCart(cart)
		}
		return carts, err
	})
}

func cartPayload(ctx context.Context, result mutation.Result) (*models.CartPayload, error) {
	cart, err := subject(ctx, result, loadCart)
	requestOf(ctx).sawCart(cart)
	return &models.CartPayload{Payload: result.Payload, Cart: cart}, err
}

func couponPayload(ctx context.Context, result mutation.Result) (*models.CouponPayload, error) {
	coupon, err := subject(ctx, result, asReader(requestOf(ctx).shop.Coupon))
	return &models.CouponPayload{Payload: result.Payload, Coupon: coupon}, err
}

func flashSalePayload(ctx context.Context, result mutation.Result) (*models.FlashSalePayload, error) {
	sale, err := subject(ctx, result, asReader(requestOf(ctx).shop.FlashSale))
	return &models.FlashSalePayload{Payload: result.Payload, FlashSale: sale}, err
}

func shippingMethodPayload(ctx context.Context, result mutation.Result) (*models.ShippingMethodPayload, error) {
	method, err := subject(ctx, result, requestOf(ctx).shop.ShippingMethod)
	return &models.ShippingMethodPayload{Payload: result.Payload, ShippingMethod: method}, err
}

func taxRatePayload(ctx context.Context, result mutation.Result) (*models.TaxRatePayload, error) {
	rate, err := subject(ctx, result, asReader(requestOf(ctx).shop.TaxRate))
	return &models.TaxRatePayload{Payload: result.Payload, TaxRate: rate}, err
}
