package repo

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"oncecart/internal/db"
	"oncecart/models"
)

var (
	selectProducts        = db.NewSelect[models.Product]("FROM products WHERE id = ANY($1)")
	selectProductVariants = db.NewSelect[models.VariantRow]("FROM variants WHERE product_id = ANY($1) ORDER BY product_id, position, id")
)

const selectHandles = `SELECT handle, id FROM products WHERE handle = ANY($1)`

// ProductByHandle is nil if the caller can see no such product.
func (s *Shop) ProductByHandle(ctx context.Context, caller models.Caller, handle string) (*models.Product, error) {
	ids, err := s.handleProducts.get(ctx, caller, models.NormalHandle(handle))
	if err != nil {
		return nil, err
	}
	products, err := s.ProductsByID(ctx, caller, ids)
	if len(products) == 0 {
		return nil, err
	}
	return products[0], nil
}

// ProductsByID are those of the products that the caller may see, in the order given, each with its variants.
func (s *Shop) ProductsByID(ctx context.Context, caller models.Caller, ids []int64) ([]*models.Product, error) {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id int64) bool { return id == 0 })
	products, err := s.productsByID.get(ctx, caller, ids...)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(products, func(product *models.Product) bool {
		return product == nil || product.Status != models.ProductStatusActive && !caller.IsStaff()
	}), nil
}

func fetchProducts(ctx context.Context, from *db.DB, ids []int64) (products map[int64]*models.Product, _ error) {
	err := pipelined(ctx, from, func(tx *db.Tx) { products = readProducts(tx, ids) })
	return products, err
}

// readProducts fills the map at the next flush. Every product and variant that the API shows is read here.
func readProducts(tx *db.Tx, ids []int64) map[int64]*models.Product {
	products := make(map[int64]*models.Product, len(ids))
	selectProducts.Queue(tx, func(product *models.Product) { products[product.ID] = product }, ids)
	sales := readNextSales(tx, ids)
	selectProductVariants.Queue(tx, func(variant *models.VariantRow) {
		if variant.FlashSale = sales[variant.ID]; variant.FlashSale != nil && !variant.FlashSale.StartsAt.After(tx.Now) {
			variant.RunningSale = variant.FlashSale
		}
		if product := products[variant.ProductID]; product != nil { // nil if it was added between the two statements
			product.Include(variant)
		}
	}, ids)
	return products
}

func fetchProductsOfHandles(ctx context.Context, from *db.DB, handles []string) (ids map[string]int64, _ error) {
	err := pipelined(ctx, from, func(tx *db.Tx) { ids = readPairs[string, int64](tx, selectHandles, handles) })
	return ids, err
}

// readPairs fills the map from a query of two columns at the next flush.
func readPairs[K comparable, V any](tx *db.Tx, sql string, args ...any) map[K]V {
	pairs := map[K]V{}
	tx.Queue(sql, args...).Query(func(rows pgx.Rows) error {
		var key K
		var value V
		_, err := pgx.ForEachRow(rows, []any{&key, &value}, func() error {
			pairs[key] = value
			return nil
		})
		return err
	})
	return pairs
}
