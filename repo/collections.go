package repo

import (
	"context"
	"slices"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"oncecart/internal/mutation"
	"oncecart/internal/search"
	"oncecart/models"
)

// collections selects the collections that the caller may see.
func (s *Shop) collections(caller models.Caller) *bun.SelectQuery {
	query := s.catalogueOf(caller).NewSelect()
	if !caller.IsStaff() {
		query.Where("status = 'ACTIVE'")
	}
	return query
}

// CollectionByHandle is nil if the caller can see no such collection.
func (s *Shop) CollectionByHandle(ctx context.Context, caller models.Caller, handle string) (*models.Collection, error) {
	return one[models.Collection](ctx, s.collections(caller).Where("handle = ?", models.NormalHandle(handle)))
}

// Collection is nil if the caller can see no such collection.
func (s *Shop) Collection(ctx context.Context, caller models.Caller, id int64) (*models.Collection, error) {
	return one[models.Collection](ctx, s.collections(caller).Where("id = ?", id))
}

// Collections is a page of the collections, by title.
func (s *Shop) Collections(ctx context.Context, caller models.Caller, page models.Page) (*models.CollectionConnection, error) {
	collections, err := all[models.Collection](ctx, byTitle(s.collections(caller), page))
	return models.NewConnection(page, collections, (*models.Collection).Cursor), err
}

// CollectionsOfProducts is the same page of each product's collections, in one statement.
func (s *Shop) CollectionsOfProducts(ctx context.Context, caller models.Caller, productIDs []int64, page models.Page) (map[int64]*models.CollectionConnection, error) {
	var rows []*struct {
		ProductID int64
		models.Collection
	}
	holding := s.collections(caller).ColumnExpr("product_id, collections.*").
		TableExpr("(SELECT product_id, collection_id FROM collection_products) AS member JOIN collections ON id = collection_id").Where("product_id = product")
	err := s.catalogueOf(caller).NewRaw("SELECT page.* FROM unnest(?::bigint[]) AS product, LATERAL (?) AS page",
		pgdialect.Array(productIDs), byTitle(holding, page)).Scan(ctx, &rows)
	byProduct := map[int64][]*models.Collection{}
	for _, row := range rows {
		byProduct[row.ProductID] = append(byProduct[row.ProductID], &row.Collection)
	}
	pages := make(map[int64]*models.CollectionConnection, len(productIDs))
	for _, id := range productIDs {
		pages[id] = models.NewConnection(page, byProduct[id], (*models.Collection).Cursor)
	}
	return pages, err
}

func byTitle(query *bun.SelectQuery, page models.Page) *bun.SelectQuery {
	return query.Where("(title_key, id) > (?, ?)", page.After.Key, page.After.ID).Order("title_key", "id").Limit(page.Limit())
}

// lockCollection locks and reads the collection that a mutation's collectionId names.
func lockCollection(ctx context.Context, tx *mutation.Tx, id models.ID) (*models.Collection, error) {
	collection, err := lockOne[models.Collection](ctx, tx, collectionRows, models.KindCollection.Row(id))
	if err == nil && collection == nil {
		err = models.NotFound("collection").At("collectionId")
	}
	return collection, err
}

func editCollection(collection *models.Collection, edit models.ContentEdit) error {
	err := editContent(&collection.Content, edit)
	collection.TitleKey = search.SortKey(collection.Title)
	return err
}

// saveCollection writes a locked collection, once it or its list of products has changed.
func saveCollection(ctx context.Context, tx *mutation.Tx, collection *models.Collection) error {
	collection.UpdatedAt = tx.Now
	collection.EventSequence++
	tx.Emit(collection.Event("collection.updated"))
	_, err := tx.NewUpdate().Model(collection).WherePK().Exec(ctx)
	return unlessHandleTaken(err, "collection")
}

// lockMembers locks the products that a mutation's productIds name, or an edit could miss their new places.
func lockMembers(ctx context.Context, tx *mutation.Tx, ids []models.ID) ([]int64, error) {
	rows := make([]int64, len(ids))
	for i, id := range ids {
		rows[i] = models.KindProduct.Row(id)
	}
	tx.Under(models.LockPolicyPessimistic) // even if there are none
	tx.Lock(productRows, rows...)
	exists := readPairs[int64, bool](tx.Tx, `SELECT id, true FROM products WHERE id = ANY($1)`, rows)
	if err := tx.Flush(ctx); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(rows, func(row int64) bool { return !exists[row] }); i >= 0 {
		return nil, models.NotFound("product").At("productIds", i)
	}
	return rows, nil
}
