package repo

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/uptrace/bun"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// Row locks are taken here and nowhere else. Tables are locked in the order of their ranks, after the
// request's key, and rows in order of id. Tx.Lock refuses any other order.
var (
	customerRows = rowLock(1, "customers")
	cartRows     = rowLock(2, "carts")
	orderRows    = rowLock(3, "orders")
	pointRows    = rowLock(4, "point_balances")
	couponRows   = rowLock(5, "coupons")
	variantRows  = rowLock(6, "variants")
	saleRows     = rowLock(7, "flash_sales")

	// salesOfVariants is saleRows for a batch that knows only its variants. It takes their ids.
	salesOfVariants = mutation.RowLock{
		Table: "sales of variants", Rank: saleRows.Rank,
		Wait: `SELECT count(*) FROM (SELECT ` + runningSales + ` ORDER BY id FOR NO KEY UPDATE) AS locked`,
		Try: `WITH locked AS (SELECT id ` + runningSales + ` ORDER BY id FOR NO KEY UPDATE SKIP LOCKED)
			SELECT array_agg(variant_id) ` + runningSales + ` AND id NOT IN (SELECT id FROM locked)`,
	}

	// customerRefs is the lock that a foreign key to a customer takes. Naming it lets a batch find out
	// which customer it is waiting for.
	customerRefs = mutation.RowLock{Table: "customer references", Try: tryLocks("customers", "KEY SHARE")}
)

// rowLock uses NO KEY UPDATE, which unlike UPDATE does not block inserts that refer to the row.
func rowLock(rank int, table string) mutation.RowLock {
	return mutation.RowLock{
		Table: table, Rank: rank, Try: tryLocks(table, "NO KEY UPDATE"),
		Wait: fmt.Sprintf("SELECT count(*) FROM (SELECT FROM %s WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE) AS locked", table),
	}
}

func tryLocks(table, strength string) string {
	return fmt.Sprintf(`WITH locked AS (SELECT id FROM %[1]s WHERE id = ANY($1) ORDER BY id FOR %[2]s SKIP LOCKED)
		SELECT array_agg(id) FROM %[1]s WHERE id = ANY($1) AND id NOT IN (SELECT id FROM locked)`, table, strength)
}

// editVersioned is the OPTIMISTIC policy. It applies the query's Set clauses to the row with the model's
// id only if its version is the expected one, and leaves the edited row in the model. visible is the
// condition under which the caller may see the row at all.
func editVersioned(ctx context.Context, tx *mutation.Tx, edit *bun.UpdateQuery, expected int32, what string, visible func(bun.QueryBuilder) bun.QueryBuilder) error {
	tx.Under(models.LockPolicyOptimistic)
	err := edit.Set("version = version + 1, event_sequence = event_sequence + 1").
		WherePK().ApplyQueryBuilder(visible).Where("version = ?", expected).Returning("?Columns").Scan(ctx)
	if !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	exists, err := tx.NewSelect().Model(edit.GetModel().Value()).WherePK().ApplyQueryBuilder(visible).Exists(ctx)
	switch {
	case err != nil:
		return err
	case exists:
		return models.Refuse(models.ErrorCodeVersionConflict, "The %s is no longer at version %d.", what, expected).At("expectedVersion")
	default:
		return models.NotFound(what).At(what + "Id")
	}
}

// anyRow is the condition of visibility for what only staff edit.
func anyRow(query bun.QueryBuilder) bun.QueryBuilder { return query }

// lockOne locks a row and reads it. It is nil if there is none.
func lockOne[T any](ctx context.Context, tx *mutation.Tx, lock mutation.RowLock, id int64) (*T, error) {
	tx.Lock(lock, id)
	if err := tx.Flush(ctx); err != nil {
		return nil, err
	}
	return one[T](ctx, tx.NewSelect().Where("id = ?", id))
}
