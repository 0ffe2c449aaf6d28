package resolvers

import (
	"context"
	"sync"

	"oncecart/internal/mutation"
	"oncecart/models"
)

type catalogueLoaders struct {
	productIDs, variantIDs, collectionIDs sightings
	// collectionHandles has the handle of each sighted collection, by its id.
	collectionHandles sync.Map

	products           loader[*models.Product]
	variants           loader[*models.Variant]
	productCollections loaderFamily[models.Page, *models.CollectionConnection]
	collectionProducts loaderFamily[models.Listing, *models.ProductConnection]
}

func (r *Resolver) addCatalogueNodes() {
	r.nodes[models.KindProduct] = byRow(loadProduct)
	r.nodes[models.KindVariant] = byRow(loadVariant)
	r.nodes[models.KindCollection] = byRow(loadCollection)
}

func (l *loaders) sawProducts(products ...*models.Product) {
	for _, product := range products {
		l.productIDs.add(product.ID)
	}
}

func (l *loaders) sawVariants(variants ...*models.Variant) {
	for _, variant := range variants {
		l.productIDs.add(variant.ProductID)
	}
}

func (l *loaders) sawCollections(collections ...*models.Collection) {
	for _, collection := range collections {
		l.collectionHandles.Store(collection.ID, collection.Handle)
		l.collectionIDs.add(collection.ID)
	}
}

func loadProduct(ctx context.Context, id int64) (*models.Product, error) {
	q := requestOf(ctx)
	return q.products.load(id, &q.productIDs, func(ids []int64) (map[int64]*models.Product, error) {
		products, err := q.shop.ProductsByID(ctx, newcomer(ctx), ids)
		return indexBy(products, func(p *models.Product) int64 { return p.ID }), err
	})
}

func loadVariant(ctx context.Context, id int64) (*models.Variant, error) {
	q := requestOf(ctx)
	return q.variants.load(id, &q.variantIDs, func(ids []int64) (map[int64]*models.Variant, error) {
		variants, err := q.shop.VariantsByID(ctx, newcomer(ctx), ids)
		q.sawVariants(variants...)
		return indexBy(variants, func(v *models.Variant) int64 { return v.ID }), err
	})
}

func loadCollection(ctx context.Context, id int64) (*models.Collection, error) {
	return requestOf(ctx).shop.Collection(ctx, newcomer(ctx), id)
}

func loadProductCollections(ctx context.Context, productID int64, page models.Page) (*models.CollectionConnection, error) {
	q := requestOf(ctx)
	return q.productCollections.of(page).load(productID, &q.productIDs, func(ids []int64) (map[int64]*models.CollectionConnection, error) {
		pages, err := q.shop.CollectionsOfProducts(ctx, newcomer(ctx), ids, page)
		for _, page := range pages {
			q.sawCollections(page.Nodes...)
		}
		return pages, err
	})
}

// loadCollectionProducts makes the same listing of every sighted collection.
func loadCollectionProducts(ctx context.Context, collection *models.Collection, listing models.Listing) (*models.ProductConnection, error) {
	q := requestOf(ctx)
	q.collectionHandles.Store(collection.ID, collection.Handle)
	listing.Collection = ""
	return q.collectionProducts.of(listing).load(collection.ID, &q.collectionIDs, func(ids []int64) (map[int64]*models.ProductConnection, error) {
		listings := make([]models.Listing, len(ids))
		for i, id := range ids {
			handle, _ := q.collectionHandles.Load(id)
			listings[i] = listing
			listings[i].Collection = handle.(string)
		}
		pages, err := q.shop.Listings(ctx, newcomer(ctx), listings)
		byCollection := make(map[int64]*models.ProductConnection, len(pages))
		for i, page := range pages {
			q.sawProducts(page.Nodes...)
			byCollection[ids[i]] = page
		}
		return byCollection, err
	})
}

func productPayload(ctx context.Context, result mutation.Result) (*models.ProductPayload, error) {
	product, err := subject(ctx, result, loadProduct)
	return &models.ProductPayload{Payload: result.Payload, Product: product}, err
}

func variantPayload(ctx context.Context, result mutation.Result) (*models.VariantPayload, error) {
	variant, err := subject(ctx, result, loadVariant)
	return &models.VariantPayload{Payload: result.Payload, Variant: variant}, err
}

func collectionPayload(ctx context.Context, result mutation.Result) (*models.CollectionPayload, error) {
	collection, err := subject(ctx, result, loadCollection)
	return &models.CollectionPayload{Payload: result.Payload, Collection: collection}, err
}
