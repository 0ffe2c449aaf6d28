package resolvers

import (
	"context"
	"oncecart/graph"
	"oncecart/models"
)

func (r *mutationResolver) CreateProduct(ctx context.Context, input models.CreateProductInput) (*models.ProductPayload, error) {
	return productPayload(ctx, run(ctx, input, r.shop.CreateProduct))
}

func (r *mutationResolver) UpdateProduct(ctx context.Context, input models.UpdateProductInput) (*models.ProductPayload, error) {
	return productPayload(ctx, run(ctx, input, r.shop.UpdateProduct))
}

func (r *productResolver) Variants(ctx context.Context, obj *models.Product, first *int32, after *string, includeArchived *bool) (*models.Connection[models.Variant], error) {
	page, err := models.ParsePage("variants", first, after)
	if err != nil {
		return nil, err
	}
	return obj.VariantPage(page, models.Or(includeArchived, false) && newcomer(ctx).IsStaff()), nil
}

func (r *queryResolver) Product(ctx context.Context, handle string) (*models.Product, error) {
	caller, err := requestOf(ctx).bearer(ctx)
	if err != nil {
		return nil, err
	}
	return r.shop.ProductByHandle(ctx, caller, handle)
}

func (r *queryResolver) Products(ctx context.Context, first *int32, after *string, search *string, sort *models.ProductSort, filter *models.ProductFilter) (*models.Connection[models.Product], error) {
	caller, err := requestOf(ctx).bearer(ctx)
	if err != nil {
		return nil, err
	}
	listing, err := models.ListingArguments{First: first, After: after, Search: search, Sort: sort, Filter: filter}.Listing("", r.shop.Currency)
	if err != nil {
		return nil, err
	}
	products, err := r.shop.Products(ctx, caller, listing)
	if err != nil {
		return nil, err
	}
	requestOf(ctx).sawProducts(products.Nodes...)
	return products, nil
}

func (r *Resolver) Product() graph.ProductResolver { return &productResolver{r} }

type productResolver struct{ *Resolver }
