package repo

import (
	"oncecart/internal/mutation"
	"oncecart/models"
)

// An order is called off once, under its lock, so each of these runs once for it. They take orders' ids.
const (
	returnCouponUses = `WITH used AS (SELECT id, owner_id, coupon_id FROM orders WHERE id = ANY($1)),
	counted AS (
		UPDATE coupons SET uses = uses - returned FROM (SELECT coupon_id, count(*) AS returned FROM used GROUP BY 1) AS each
		WHERE id = coupon_id
	), unclaimed AS (
		UPDATE issued_coupons SET order_id = NULL WHERE order_id = ANY($1) RETURNING coupon_id
	)
	UPDATE allowances SET taken = taken - returned FROM (
		SELECT owner_id, coupon_id, count(*) AS returned FROM used WHERE coupon_id NOT IN (SELECT coupon_id FROM unclaimed) GROUP BY 1, 2
	) AS each WHERE (customer_id, subject) = (owner_id, 'coupon_' || coupon_id)`

	returnSaleUnits = `WITH bought AS (
		SELECT owner_id, flash_sale_id, quantity FROM orders JOIN order_lines ON order_id = id WHERE id = ANY($1) AND flash_sale_id IS NOT NULL
	), counted AS (
		UPDATE flash_sales SET sold = sold - returned FROM (SELECT flash_sale_id, sum(quantity) AS returned FROM bought GROUP BY 1) AS each
		WHERE id = flash_sale_id
	)
	UPDATE allowances SET taken = taken - returned FROM (SELECT owner_id, flash_sale_id, sum(quantity) AS returned FROM bought GROUP BY 1, 2) AS each
	WHERE (customer_id, subject) = (owner_id, 'flashSale_' || flash_sale_id)`
)

func releaseCoupons(tx *mutation.Tx, orders []*models.Order) {
	var orderIDs, couponIDs []int64
	for _, order := range orders {
		if order.CouponID != nil {
			orderIDs, couponIDs = append(orderIDs, order.ID), append(couponIDs, *order.CouponID)
		}
	}
	if len(orderIDs) > 0 {
		tx.Lock(couponRows, couponIDs...)
		tx.Queue(returnCouponUses, orderIDs)
	}
}

func releaseSaleUnits(tx *mutation.Tx, orders []*models.Order) {
	var orderIDs, saleIDs []int64
	for _, order := range orders {
		for _, line := range order.Lines {
			if line.FlashSaleID != nil {
				orderIDs, saleIDs = append(orderIDs, order.ID), append(saleIDs, *line.FlashSaleID)
			}
		}
	}
	if len(orderIDs) > 0 {
		tx.Lock(saleRows, saleIDs...)
		tx.Queue(returnSaleUnits, orderIDs)
	}
}
