package resolvers

import (
	"context"
	"oncecart/graph"
	"oncecart/models"
)

func (r *cartResolver) Order(ctx context.Context, obj *models.Cart) (*models.Order, error) {
	if obj.OrderID == nil {
		return nil, nil
	}
	return loadOrder(ctx, *obj.OrderID)
}

func (r *cartLineResolver) Variant(ctx context.Context, obj *models.CartLine) (*models.Variant, error) {
	return loadVariant(ctx, obj.Item.VariantID)
}

func (r *customerResolver) Cart(ctx context.Context, obj *models.Customer) (*models.Cart, error) {
	return loadLatestCart(ctx, obj.ID)
}

func (r *mutationResolver) CreateCart(ctx context.Context, input models.CreateCartInput) (*models.CartPayload, error) {
	return cartPayload(ctx, r.shop.CreateCart(ctx, begin(ctx), input))
}

func (r *mutationResolver) AddCartLines(ctx context.Context, input models.AddCartLinesInput) (*models.CartPayload, error) {
	return cartPayload(ctx, r.shop.AddCartLines(ctx, begin(ctx), input))
}

func (r *mutationResolver) UpdateCartLines(ctx context.Context, input models.UpdateCartLinesInput) (*models.CartPayload, error) {
	return cartPayload(ctx, r.shop.UpdateCartLines(ctx, begin(ctx), input))
}

func (r *mutationResolver) UpdateCart(ctx context.Context, input models.UpdateCartInput) (*models.CartPayload, error) {
	return cartPayload(ctx, r.shop.UpdateCart(ctx, begin(ctx), input))
}

func (r *mutationResolver) SetCartCoupon(ctx context.Context, input models.SetCartCouponInput) (*models.CartPayload, error) {
	return cartPayload(ctx, r.shop.SetCartCoupon(ctx, begin(ctx), input))
}

func (r *queryResolver) Cart(ctx context.Context, id models.ID) (*models.Cart, error) {
	return loadCart(ctx, models.KindCart.Row(id))
}

func (r *Resolver) Cart() graph.CartResolver { return &cartResolver{r} }

func (r *Resolver) CartLine() graph.CartLineResolver { return &cartLineResolver{r} }

type (
	cartResolver     struct{ *Resolver }
	cartLineResolver struct{ *Resolver }
)
