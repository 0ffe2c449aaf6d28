package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestUnpaidOrdersExpireOnceAcrossServers(t *testing.T) {
	const count = 300 // more than one batch
	s := newShop(t, "ONCECART_PAYMENT_WINDOW=1s")
	s.start()
	buyers, variant, code := s.guests(count), s.variant("5", count), s.coupon(obj{"amountOff": "1"})
	free := s.guest().buy(s.variant("0", 1), 1)

	require.Equal(t, map[string]int{"OK": count}, tally(race(count, func(i int) answer { return buyers[i].redeem(code, variant) })))
	eventually(t, "all have expired", func() bool { return s.count("orders WHERE status = 'EXPIRED'") == count })

	require.Equal(t, count, s.stock(variant))
	require.Equal(t, 0, s.couponNamed(code).int("uses"))
	require.Equal(t, count, s.count("outbox WHERE type = 'order.expired'"))
	require.Equal(t, "CONFIRMED", s.order(free).text("status"))
}

func TestTroubleWithOneOrderStopsNoOtherExpiring(t *testing.T) {
	s := newShop(t)
	buyer, variant, heldVariant := s.guest(), s.variant("5", 10), s.variant("5", 1)
	bad, held, good := buyer.buy(variant, 1), buyer.buy(variant, 1), buyer.buy(variant, 1)
	buyer.buy(heldVariant, 1)
	customer, code, onSale := s.customer(), s.coupon(obj{"amountOff": "1"}), s.variant("5", 1)
	s.givePoints(customer, 1).ok()
	s.sale(onSale, obj{"quantity": 1})
	customer.place(spending(1, variant)).ok()
	buyer.redeem(code, variant).ok()
	buyer.buy(onSale, 1)
	s.exec("ALTER TABLE orders ADD CONSTRAINT broken CHECK (id <> 1 OR status <> 'EXPIRED')")
	releaseNeeds := s.hold("SELECT FROM variants, point_balances, coupons, flash_sales WHERE variants.id = $1 FOR UPDATE", row(heldVariant))
	// Due a moment from now, so that the order can be held first.
	s.exec("UPDATE orders SET expires_at = now() + '1s'")
	releaseOrder := s.hold("SELECT FROM orders WHERE id = $1 FOR UPDATE", row(held))

	s.awaitStatus(good, "EXPIRED")
	later := buyer.buy(variant, 1)
	s.endWindow(later)
	s.awaitStatus(later, "EXPIRED")
	s.server.awaitOutput(`cannot be expired","error":"` + bad)

	releaseOrder()
	releaseNeeds()
	eventually(t, "all but the bad one have expired", func() bool { return s.count("orders WHERE status <> 'EXPIRED'") == 1 })
	require.Equal(t, 9, s.stock(variant))
}

func TestALongSweepGoesBackForAnOrderThatWasHeld(t *testing.T) {
	const backlog = 10_500
	s := newStoppedShop(t)
	s.corrupted = true // the copies have no lines
	server, tap := s.startTapped()
	s.use(server)
	held := s.guest().buy(s.variant("5", 1), 1)
	awaitSweep, beginSweep := tap.stall(t, "ORDER BY expires_at, id")
	awaitSweep()
	s.exec("UPDATE orders SET expires_at = now() - interval '1h'")
	s.exec(`INSERT INTO orders SELECT copy.* FROM orders, generate_series(2, $1::int) AS n,
		jsonb_populate_record(orders, jsonb_build_object('id', n, 'key', n)) AS copy`, backlog)
	release := s.hold("SELECT FROM orders WHERE id = $1 FOR UPDATE", row(held))

	awaitFirstBatch, resume := tap.stall(t, `UPDATE "orders"`)
	beginSweep()
	awaitFirstBatch()
	release()
	resume()

	eventually(t, "all have expired", func() bool { return s.count("orders WHERE status = 'EXPIRED'") == backlog })
	require.NotZero(t, s.count("outbox WHERE type = 'order.expired' AND id > (SELECT max(id) FROM outbox WHERE subject = $1)", held))
}
