package resolvers

import (
	"context"

	"oncecart/models"
)

// loaders keep a response's statements from growing with its lists. Whatever returns a list of
// objects tells the saw method for their kind.
type loaders struct {
	productIDs, variantIDs sightings

	products     loader[*models.Product]
	variants     loader[*models.Variant]
	variantPages loaderFamily[models.Page, *models.VariantConnection]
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

func (l *loaders) sawOrders(orders ...*models.Order) {
	for _, order := range orders {
		if order == nil {
			continue
		}
		for _, line := range order.Lines {
			l.variantIDs.add(line.VariantID)
		}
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

func loadOrder(ctx context.Context, id int64) (*models.Order, error) {
	q := requestOf(ctx)
	order, err := read(ctx, q.shop.Order, id)
	q.sawOrders(order)
	return order, err
}
