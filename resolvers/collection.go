package resolvers

import (
	"context"
	"oncecart/graph"
	"oncecart/models"
)

func (r *collectionResolver) Products(ctx context.Context, obj *models.Collection, first *int32, after *string, search *string, sort *models.ProductSort, filter *models.ProductFilter) (*models.Connection[models.Product], error) {
	listing, err := models.ListingArguments{First: first, After: after, Search: search, Sort: sort, Filter: filter}.Listing(obj.Handle, r.shop.Currency)
	if err != nil {
		return nil, err
	}
	return loadCollectionProducts(ctx, obj, listing)
}

func (r *mutationResolver) CreateCollection(ctx context.Context, input models.CreateCollectionInput) (*models.CollectionPayload, error) {
	return collectionPayload(ctx, run(ctx, input, r.shop.CreateCollection))
}

func (r *mutationResolver) UpdateCollection(ctx context.Context, input models.UpdateCollectionInput) (*models.CollectionPayload, error) {
	return collectionPayload(ctx, run(ctx, input, r.shop.UpdateCollection))
}

func (r *mutationResolver) AddCollectionProducts(ctx context.Context, input models.AddCollectionProductsInput) (*models.CollectionPayload, error) {
	return collectionPayload(ctx, run(ctx, input, r.shop.AddCollectionProducts))
}

func (r *mutationResolver) RemoveCollectionProducts(ctx context.Context, input models.RemoveCollectionProductsInput) (*models.CollectionPayload, error) {
	return collectionPayload(ctx, run(ctx, input, r.shop.RemoveCollectionProducts))
}

func (r *productResolver) Collections(ctx context.Context, obj *models.Product, first *int32, after *string) (*models.Connection[models.Collection], error) {
	page, err := models.ParsePage("collections", first, after)
	if err != nil {
		return nil, err
	}
	return loadProductCollections(ctx, obj.ID, page)
}

func (r *queryResolver) Collection(ctx context.Context, handle string) (*models.Collection, error) {
	caller, err := requestOf(ctx).bearer(ctx)
	if err != nil {
		return nil, err
	}
	return r.shop.CollectionByHandle(ctx, caller, handle)
}

func (r *queryResolver) Collections(ctx context.Context, first *int32, after *string) (*models.Connection[models.Collection], error) {
	caller, err := requestOf(ctx).bearer(ctx)
	if err != nil {
		return nil, err
	}
	page, err := models.ParsePage("collections", first, after)
	if err != nil {
		return nil, err
	}
	collections, err := r.shop.Collections(ctx, caller, page)
	requestOf(ctx).sawCollections(collections.Nodes...)
	return collections, err
}

func (r *Resolver) Collection() graph.CollectionResolver { return &collectionResolver{r} }

type collectionResolver struct{ *Resolver }
