package repo

import (
	"context"
	"time"

	"github.com/uptrace/bun"

	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

const cartLifetime = 30 * 24 * time.Hour

var selectCarts = db.NewSelect[models.CartRow]("FROM carts WHERE id = ANY($1)")

// Cart is nil if the caller can see no such cart.
func (s *Shop) Cart(ctx context.Context, caller models.Caller, id int64) (*models.Cart, error) {
	cart, err := s.pricedCarts.Get(ctx, id)
	if cart == nil || !caller.CanSee(cart.OwnerID) {
		return nil, err
	}
	return cart, nil
}

// LatestCarts are the open carts that these customers edited last, by customer.
func (s *Shop) LatestCarts(ctx context.Context, customerIDs []int64) (map[int64]*models.Cart, error) {
	var ids []int64
	err := s.db.NewRaw(`SELECT latest.id FROM unnest(ARRAY[?]::bigint[]) AS customer, LATERAL (
		SELECT id FROM carts WHERE owner_id = customer AND order_id IS NULL ORDER BY updated_at DESC LIMIT 1) AS latest`,
		bun.List(customerIDs)).Scan(ctx, &ids)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	carts, err := s.fetchCarts(ctx, ids)
	byOwner := make(map[int64]*models.Cart, len(carts))
	for _, cart := range carts {
		byOwner[cart.OwnerID] = cart
	}
	return byOwner, err
}

func (s *Shop) fetchCarts(ctx context.Context, ids []int64) (map[int64]*models.Cart, error) {
	carts := make(map[int64]*models.Cart, len(ids))
	return carts, s.db.Read(ctx, func(tx *db.Tx) error {
		rows, err := readCarts(ctx, tx, ids...)
		if err != nil || len(rows) == 0 {
			return err
		}
		purchases := make([]models.Purchase, 0, len(rows))
		for _, row := range rows {
			purchases = append(purchases, row.Purchase())
		}
		m := s.newMarket(tx, purchases...)
		if err := m.readAll(ctx); err != nil {
			return err
		}
		for id, row := range rows {
			carts[id] = m.PriceCart(row)
		}
		return nil
	})
}

func readCarts(ctx context.Context, tx *db.Tx, ids ...int64) (map[int64]*models.CartRow, error) {
	carts := make(map[int64]*models.CartRow, len(ids))
	if len(ids) == 0 {
		return carts, nil
	}
	selectCarts.Queue(tx, func(cart *models.CartRow) { carts[cart.ID] = cart }, ids)
	return carts, tx.Flush(ctx)
}

func lockCarts(ctx context.Context, tx *mutation.Tx, ids ...int64) (map[int64]*models.CartRow, error) {
	tx.Lock(cartRows, ids...)
	return readCarts(ctx, tx.Tx, ids...)
}

// SweepCarts removes the carts that have been abandoned or ordered long ago.
func (s *Shop) SweepCarts(ctx context.Context) error {
	return s.removeOlder(ctx, "carts", "updated_at", cartLifetime)
}
