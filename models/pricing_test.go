package models

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// anyPurchase is a random market, and a purchase that it can price. Amounts range from one unit to the very large.
func anyPurchase(random *rand.Rand) (*Market, *Purchase) {
	amount := func() Money { return Money(random.Int64N(1 << random.IntN(36))) }
	m := NewMarket(MarketRules{SpendPerPoint: 100})
	m.Buyers[1], m.Points[1] = &Customer{ID: 1, Email: new("buyer@example.com")}, MaxPoints
	purchase := &Purchase{BuyerID: 1, ShippingAddress: &Address{CountryCode: "US"}, Points: int64(min(amount(), MaxPoints)) * random.Int64N(2)}
	for id := range 1 + random.Int64N(8) {
		m.Shelf[id] = &Sellable{Variant: Variant{
			ID: id, Price: amount(), Taxable: random.IntN(4) > 0, RequiresShipping: random.IntN(2) > 0, WeightGrams: random.Int32N(3000),
		}}
		purchase.Items = append(purchase.Items, Item{VariantID: id, Quantity: 1 + random.Int32N(20)})
	}
	m.Methods = []*ShippingMethod{{Price: amount(), PricePerKg: amount(), FreeFrom: new(amount())}}
	m.TaxRates[Place{}] = &TaxRate{Share: Share(random.Int64N(int64(wholeShare) + 1)), IncludedInPrices: random.IntN(2) > 0, AppliesToShipping: random.IntN(2) > 0}
	m.Coupons["AMOUNT"], m.Coupons["SHIPPING"] = &Coupon{AmountOff: new(amount())}, &Coupon{FreeShipping: true}
	m.Coupons["PERCENT"] = &Coupon{ShareOff: new(Share(1 + random.Int64N(int64(wholeShare))))}
	purchase.CouponCode = []string{"", "AMOUNT", "PERCENT", "SHIPPING"}[random.IntN(4)]
	return m, purchase
}

func TestPartsSumToTheWholeAndNoneIsNegative(t *testing.T) {
	for seed := range uint64(5000) {
		m, purchase := anyPurchase(rand.New(rand.NewPCG(seed, 0)))
		quoted := m.Price(purchase).Order.Totals
		order, err := m.Sell(purchase, nil)
		require.NoError(t, err, "seed %d", seed)
		require.Equal(t, quoted, order.Totals, "seed %d", seed)

		onTop := func(tax Money) Money {
			if order.TaxIncluded {
				return 0
			}
			return tax
		}
		sum := Totals{Shipping: order.Shipping, ShippingTax: order.ShippingTax, TaxIncluded: order.TaxIncluded,
			Tax: order.ShippingTax, Total: order.Shipping + onTop(order.ShippingTax)}
		for _, line := range order.Lines {
			cost := line.UnitPrice * Money(line.Quantity)
			require.GreaterOrEqual(t, min(line.Discount, line.Tax, cost-line.Discount, line.Total-line.Tax), Money(0), "seed %d", seed)
			require.Equal(t, cost-line.Discount+onTop(line.Tax), line.Total, "seed %d", seed)
			sum.Subtotal, sum.Discount, sum.Tax, sum.Total = sum.Subtotal+cost, sum.Discount+line.Discount, sum.Tax+line.Tax, sum.Total+line.Total
		}
		require.Equal(t, sum, order.Totals, "seed %d", seed)
		require.Equal(t, MaxPoints-order.PointsSpent, m.Points[1], "seed %d", seed)
	}
}

func TestLargestRemaindersGetTheOddUnits(t *testing.T) {
	require.Equal(t, []Money{34, 33, 33}, Apportion(100, []Money{500, 500, 500}))
	require.Equal(t, []Money{1, 0, 6, 3}, Apportion(10, []Money{14, 0, 57, 29}))
	require.Equal(t, []Money{MaxMoney/2 - 1, MaxMoney / 2}, Apportion(MaxMoney-1, []Money{MaxMoney/2 - 1, MaxMoney/2 + 1}))
}
