package resolvers

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

type catalogueLoaders struct {
	productIDs, variantIDs sightings

	products     loader[*models.Product]
	variants     loader[*models.Variant]
	variantPages loaderFamily[models.Page, *models.VariantConnection]
}

func (r *Resolver) addCatalogueNodes() {
	r.nodes[models.KindProduct] = byRow(loadProduct)
	r.nodes[models.KindVariant] = byRow(loadVariant)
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

func loadVariantPage(ctx context.Context, productID int64, page models.Page) (*models.VariantConnection, error) {
	q := requestOf(ctx)
	return q.variantPages.of(page).load(productID, &q.productIDs, func(ids []int64) (map[int64]*models.VariantConnection, error) {
		return q.shop.VariantsOfProducts(ctx, ids, page)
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
