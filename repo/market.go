package repo

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

// runningSales takes variants' ids. now() is for the index, and clock_timestamp() is the time after any wait for a lock.
const runningSales = `FROM flash_sales WHERE variant_id = ANY($1) AND ends_at > now() AND tstzrange(starts_at, ends_at) @> clock_timestamp()`

var (
	selectBuyers       = db.NewSelect[models.Customer]("FROM customers WHERE id = ANY($1)")
	selectSellables    = db.NewSelect[models.Sellable]("FROM sellable_variants WHERE id = ANY($1)")
	selectRunningSales = db.NewSelect[models.FlashSale](runningSales)
	selectBalances     = db.NewSelect[models.PointBalance]("FROM point_balances WHERE id = ANY($1)")
	selectCouponByCode = db.NewSelect[models.Coupon]("FROM coupons WHERE code = ANY($1)")
	selectMethods      = db.NewSelect[models.ShippingMethod]("FROM shipping_methods ORDER BY id")
	selectTaxRates     = db.NewSelect[models.TaxRate](`FROM unnest($1::text[], $2::text[]) AS place (country, area) JOIN tax_rates USING (country, area)`)
	selectAllowances   = db.NewSelect[models.Allowance]("FROM allowances WHERE customer_id = ANY($1) AND subject = ANY($2)")
	// A batch can use no more of one wallet than it has purchases.
	selectWallets = db.NewSelect[models.IssuedCoupon](`FROM (SELECT issued.* FROM unnest($1::bigint[]) AS buyer, unnest($2::bigint[]) AS coupon, LATERAL (
		SELECT * FROM issued_coupons WHERE customer_id = buyer AND coupon_id = coupon AND order_id IS NULL ORDER BY id LIMIT $3) AS issued) AS wallets`)

	updateSales      = db.NewUpdate[models.FlashSale]("sold")
	updateCoupons    = db.NewUpdate[models.Coupon]("claims", "uses", "disabled", "event_sequence")
	updateIssued     = db.NewUpdate[models.IssuedCoupon]("order_id")
	upsertAllowances = db.NewInsert[models.Allowance]().OnConflict("(customer_id, subject) DO UPDATE SET taken = excluded.taken")
)

const selectUnpaid = `SELECT owner_id, count(DISTINCT id), coalesce(sum(quantity) FILTER (WHERE took_stock), 0)
	FROM orders JOIN order_lines ON order_id = id WHERE owner_id = ANY($1) AND status = 'AWAITING_PAYMENT' GROUP BY owner_id`

// market reads what some purchases depend on, and writes back what they change. Each read is queued, so that
// a batch can put its locks between them. A quote reads the same, with no locks.
type market struct {
	*models.Market
	tx *db.Tx

	buyerIDs, spenderIDs, variantIDs []int64
	codes                            []string
	places                           map[models.Place]bool
	purchases                        int
	// issuing is set for claims, which add to wallets, whereas purchases take from them.
	issuing bool
}

func (s *Shop) newMarket(tx *db.Tx, purchases ...models.Purchase) *market {
	m := &market{Market: models.NewMarket(s.marketRules), tx: tx, places: map[models.Place]bool{}, purchases: len(purchases)}
	for i := range purchases {
		purchase := &purchases[i]
		m.buyerIDs = append(m.buyerIDs, purchase.BuyerID)
		for _, item := range purchase.Items {
			m.variantIDs = append(m.variantIDs, item.VariantID)
		}
		if purchase.Points > 0 {
			m.spenderIDs = append(m.spenderIDs, purchase.BuyerID)
		}
		if purchase.CouponCode != "" {
			m.codes = append(m.codes, purchase.CouponCode)
		}
		if place := purchase.Place(); !m.places[place] {
			for _, wider := range place.Widening() {
				m.places[wider] = true
			}
		}
	}
	for _, ids := range []*[]int64{&m.buyerIDs, &m.spenderIDs, &m.variantIDs} {
		slices.Sort(*ids)
		*ids = slices.Compact(*ids)
	}
	return m
}

// readAll reads the whole market with no locks.
func (m *market) readAll(ctx context.Context) error {
	m.readBuyers()
	m.readTerms()
	m.readPoints()
	m.readCoupons()
	m.readShelf()
	return m.finishReading(ctx)
}

func (m *market) readBuyers() {
	selectBuyers.Queue(m.tx, func(buyer *models.Customer) { m.Buyers[buyer.ID] = buyer }, m.buyerIDs)
}

func (m *market) readTerms() {
	var countries, areas []string
	for place := range m.places {
		countries, areas = append(countries, place.Country), append(areas, place.Area)
	}
	selectTaxRates.Queue(m.tx, func(rate *models.TaxRate) { m.TaxRates[rate.Place] = rate }, countries, areas)
	selectMethods.Queue(m.tx, func(method *models.ShippingMethod) { m.Methods = append(m.Methods, method) })
}

// readUnpaid takes no lock, so orders at once on several servers can each pass the limit by a little.
func (m *market) readUnpaid() {
	if m.Rules.MaxUnpaid == (models.Unpaid{}) {
		return
	}
	m.tx.Queue(selectUnpaid, m.buyerIDs).Query(func(rows pgx.Rows) error {
		var buyerID int64
		var unpaid models.Unpaid
		_, err := pgx.ForEachRow(rows, []any{&buyerID, &unpaid.Orders, &unpaid.Units}, func() error {
			m.Unpaid[buyerID] = unpaid
			return nil
		})
		return err
	})
}

func (m *market) readPoints() {
	if len(m.spenderIDs) > 0 {
		selectBalances.Queue(m.tx, func(balance *models.PointBalance) { m.Points[balance.ID] = balance.Points }, m.spenderIDs)
	}
}

func (m *market) readCoupons() {
	if len(m.codes) > 0 {
		selectCouponByCode.Queue(m.tx, func(coupon *models.Coupon) { m.Coupons[coupon.Code] = coupon }, m.codes)
	}
}

// lockCoupons costs a round trip, to learn their ids.
func (m *market) lockCoupons(ctx context.Context, tx *mutation.Tx) error {
	if len(m.codes) == 0 {
		return nil
	}
	m.readCoupons()
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	var ids []int64
	for _, coupon := range m.Coupons {
		ids = append(ids, coupon.ID)
	}
	tx.Lock(couponRows, ids...)
	m.codes = slices.Collect(maps.Keys(m.Coupons)) // one created since is not locked, so it must not be read
	m.readCoupons()
	return nil
}

func (m *market) couponHeld(tx *mutation.Tx, code string) bool {
	coupon := m.Coupons[code]
	return coupon != nil && tx.Held(couponRows, coupon.ID)
}

func (m *market) readShelf() {
	clear(m.Shelf)
	clear(m.Sales)
	selectSellables.Queue(m.tx, func(variant *models.Sellable) { m.Shelf[variant.ID] = variant }, m.variantIDs)
	selectRunningSales.Queue(m.tx, func(sale *models.FlashSale) { m.Sales[sale.VariantID] = sale }, m.variantIDs)
}

// finishReading runs the queued reads. It then reads what the buyers have had of the coupons and sales that those found.
func (m *market) finishReading(ctx context.Context) error {
	if err := m.tx.Flush(ctx); err != nil {
		return err
	}
	m.Now = m.tx.Now
	var limited []string
	var claimed []int64
	for _, sale := range m.Sales {
		if sale.PerCustomerLimit != nil {
			limited = append(limited, string(sale.GlobalID()))
		}
	}
	for _, coupon := range m.Coupons {
		if coupon.PerCustomerLimit != nil {
			limited = append(limited, string(coupon.GlobalID()))
		}
		if coupon.RequiresClaim && !m.issuing {
			claimed = append(claimed, coupon.ID)
		}
	}
	if len(limited) > 0 {
		selectAllowances.Queue(m.tx, func(had *models.Allowance) { m.Allowances[had.AllowanceKey] = had }, m.buyerIDs, limited)
	}
	if len(claimed) > 0 {
		selectWallets.Queue(m.tx, func(issued *models.IssuedCoupon) {
			key := models.AllowanceKey{CustomerID: issued.CustomerID, Subject: models.KindCoupon.ID(issued.CouponID)}
			m.Wallets[key] = append(m.Wallets[key], issued)
		}, m.buyerIDs, claimed, m.purchases)
	}
	return m.tx.Flush(ctx)
}

// saveChanges queues the counts of locked coupons and sales. It comes after the orders that they refer to.
func (m *market) saveChanges(tx *mutation.Tx) {
	coupons := distinct(m.Changes.Coupons)
	for _, coupon := range coupons {
		// A coupon that counts claims was exhausted by the last of those, and not again by each use.
		if coupon.Exhausted() && (!coupon.RequiresClaim || m.issuing) {
			coupon.EventSequence++
			tx.Emit(coupon.Event("coupon.exhausted"))
		}
	}
	updateCoupons.Queue(m.tx, coupons...)
	updateIssued.Queue(m.tx, m.Changes.Redeemed...)
	updateSales.Queue(m.tx, distinct(m.Changes.Sales)...)
	upsertAllowances.Queue(m.tx, distinct(m.Changes.Allowances)...)
}

func distinct[T any](rows []*T) []*T {
	seen := map[*T]bool{}
	return slices.DeleteFunc(rows, func(row *T) bool {
		repeated := seen[row]
		seen[row] = true
		return repeated
	})
}
