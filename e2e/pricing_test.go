package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func init() {
	terms := obj{"name": "Post", "price": "0"}
	specimens["createShippingMethod"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"method": terms}, obj{"method": with(terms, obj{"name": "Other"})}}
	}
	specimens["updateShippingMethod"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"shippingMethodId": s.shippingMethod(terms), "expectedVersion": 1, "method": terms}, obj{"expectedVersion": 2}}
	}
	specimens["deleteShippingMethod"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"shippingMethodId": s.shippingMethod(terms)}, obj{"shippingMethodId": "shippingMethod_999"}}
	}
	specimens["setTaxRate"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"countryCode": "NZ", "percent": "15"}, obj{"percent": "16"}}
	}
	specimens["deleteTaxRate"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"taxRateId": s.taxRate(obj{"countryCode": "AU", "percent": "10"})}, obj{"taxRateId": "taxRate_999"}}
	}
}

const amountFields = `subtotal { amount } discount { amount } shipping { amount } tax { amount } total { amount }`

func (s *shop) shippingMethod(terms obj) string {
	s.t.Helper()
	return s.staff.mutate("createShippingMethod", obj{"method": terms}, "shippingMethod { id }").ok().text("shippingMethod.id")
}

func (s *shop) taxRate(input obj) string {
	s.t.Helper()
	return s.staff.mutate("setTaxRate", input, "taxRate { id }").ok().text("taxRate.id")
}

func (c client) quote(input obj) answer {
	return c.query(`query($input: QuoteOrderInput!) { quoteOrder(input: $input) { `+amountFields+`
		shippingOptions { method { name } price { amount } } userErrors { code message field } } }`, obj{"input": input})
}

// amounts are the subtotal, discount, shipping, tax and total of the object at a path.
func (a answer) amounts(prefix string) (amounts []string) {
	for _, name := range []string{"subtotal", "discount", "shipping", "tax", "total"} {
		amounts = append(amounts, a.text(prefix+name+".amount"))
	}
	return amounts
}

// costs asserts that a quote and an order agree on some amounts.
func (c client) costs(input obj, amounts ...string) {
	c.t.Helper()
	input = with(obj{"shippingAddress": address}, input)
	require.Equal(c.t, amounts, c.quote(input).ok().amounts(""))
	order := c.insist("placeOrder", with(input, obj{"email": "buyer@example.com", "expectedTotal": amounts[4]}), "order { "+amountFields+" }")
	require.Equal(c.t, amounts, order.ok().amounts("order."))
}

func TestTaxIsRoundedOnceForEachLine(t *testing.T) {
	s := newShop(t)
	buyer, lines := s.guest(), []obj{line(s.variant("9.99", 100), 10)}
	s.taxRate(obj{"countryCode": "gb", "percent": "20", "includedInPrices": true})
	s.taxRate(obj{"countryCode": "US", "percent": "4"})
	s.taxRate(obj{"countryCode": "US", "region": "ny", "percent": "8.875"})
	to := func(country, region string) obj {
		return obj{"lines": lines, "shippingAddress": with(address, obj{"countryCode": country, "region": region})}
	}

	buyer.costs(to("GB", ""), "99.90", "0.00", "0.00", "16.65", "99.90")
	buyer.costs(to("us", " Ny"), "99.90", "0.00", "0.00", "8.87", "108.77")
	buyer.costs(to("US", "TX"), "99.90", "0.00", "0.00", "4.00", "103.90")
	buyer.costs(to("DE", ""), "99.90", "0.00", "0.00", "0.00", "99.90")
	elsewhere := s.taxRate(obj{"percent": "10"})
	buyer.costs(to("DE", ""), "99.90", "0.00", "0.00", "9.99", "109.89")
	require.Equal(t, elsewhere, s.taxRate(obj{"percent": "50"}), "a place has one rate")
	buyer.costs(to("DE", ""), "99.90", "0.00", "0.00", "49.95", "149.85")
	buyer.costs(obj{"lines": []obj{line(s.variant("10", 1, obj{"taxable": false}), 1)}}, "10.00", "0.00", "0.00", "0.00", "10.00")

	require.Equal(t, []string{"50", "8.875", "4", "20"}, s.staff.query(`{ taxRates { nodes { percent } } }`).texts("nodes.#.percent"))
	s.staff.mutate("setTaxRate", obj{"region": "NY", "percent": "1"}, "").is("INVALID_INPUT").at("countryCode")
}

func TestCurrenciesWithOtherDecimals(t *testing.T) {
	t.Run("JOD", func(t *testing.T) {
		s := newShop(t, "ONCECART_CURRENCY=JOD")
		s.guest().costs(obj{"lines": []obj{line(s.variant("12.345", 1), 1)}}, "12.345", "0.000", "0.000", "0.000", "12.345")
	})
	t.Run("JPY", func(t *testing.T) {
		s := newShop(t, "ONCECART_CURRENCY=JPY")
		s.guest().costs(obj{"lines": []obj{line(s.variant("999", 1), 1)}, "couponCode": s.coupon(obj{"percentOff": "15"})}, "999", "150", "0", "0", "849")
		s.staff.mutate("createProduct", obj{"handle": "half", "title": "Half", "variants": []obj{{"price": "99.5"}}}, "").
			is("INVALID_INPUT").at("variants", "0", "price")
	})
}

func TestShipping(t *testing.T) {
	s := newShop(t)
	buyer, brick := s.guest(), s.variant("20", 100, obj{"weightGrams": 1200})
	s.shippingMethod(obj{"name": "Letter", "price": "1", "pricePerKg": "1", "maxWeightGrams": 2000, "countryCodes": []string{"us"}})
	s.shippingMethod(obj{"name": "Parcel", "price": "8", "freeFrom": "100", "countryCodes": []string{"US", "CA"}})
	express := s.shippingMethod(obj{"name": "Express", "price": "15", "countryCodes": []string{"US"}})
	bricks := func(count int, more obj) obj {
		return with(obj{"lines": []obj{line(brick, count)}, "shippingAddress": address}, more)
	}

	require.Equal(t, []string{"3.00", "8.00", "15.00"}, buyer.quote(bricks(1, nil)).texts("shippingOptions.#.price.amount"))
	buyer.costs(bricks(1, nil), "20.00", "0.00", "3.00", "0.00", "23.00")
	buyer.costs(bricks(2, nil), "40.00", "0.00", "8.00", "0.00", "48.00")
	buyer.costs(bricks(5, nil), "100.00", "0.00", "0.00", "0.00", "100.00")
	buyer.costs(bricks(5, obj{"couponCode": s.coupon(obj{"amountOff": "1"})}), "100.00", "1.00", "8.00", "0.00", "107.00")
	buyer.costs(bricks(1, obj{"shippingMethodId": express, "couponCode": s.coupon(obj{"freeShipping": true})}), "20.00", "0.00", "0.00", "0.00", "20.00")
	buyer.costs(obj{"lines": []obj{line(s.variant("5", 1, obj{"requiresShipping": false}), 1)}}, "5.00", "0.00", "0.00", "0.00", "5.00")
	s.taxRate(obj{"countryCode": "US", "percent": "10"})
	buyer.costs(bricks(1, obj{"shippingMethodId": express}), "20.00", "0.00", "15.00", "3.50", "38.50")

	abroad := obj{"shippingAddress": with(address, obj{"countryCode": "CA"}), "shippingMethodId": express}
	buyer.place(with(orderOf(line(brick, 1)), abroad)).is("SHIPPING_UNAVAILABLE").at("shippingMethodId")
	buyer.quote(bricks(1, obj{"shippingAddress": with(address, obj{"countryCode": "FR"})})).is("SHIPPING_UNAVAILABLE")

	edit := obj{"shippingMethodId": express, "expectedVersion": 1, "method": obj{"name": "Express", "price": "20"}}
	s.staff.mutate("updateShippingMethod", edit, "").ok()
	s.staff.mutate("updateShippingMethod", edit, "").is("VERSION_CONFLICT")
	buyer.costs(bricks(1, abroad), "20.00", "0.00", "20.00", "0.00", "40.00")
}

func TestOrderAtAnotherTotalIsRefused(t *testing.T) {
	s := newShop(t)
	variant := s.variant("5", 1)
	s.guest().place(with(orderOf(line(variant, 1)), obj{"expectedTotal": "4.99"})).is("PRICE_CHANGED").at("expectedTotal")
	require.Equal(t, 1, s.stock(variant))
}

func TestOneBuyerCannotTieUpTheStock(t *testing.T) {
	s := newShop(t, "ONCECART_RATE_LIMIT=on", "ONCECART_MAX_UNPAID_ORDERS=3", "ONCECART_MAX_UNPAID_UNITS=10")
	buyer, variant := s.guest(), s.variant("5", 100)

	first := buyer.buy(variant, 8)
	buyer.place(orderOf(line(variant, 3))).is("PURCHASE_LIMIT_REACHED")
	buyer.mutate("cancelOrder", obj{"orderId": first}, "").ok()
	orders := race(6, func(int) answer { return buyer.place(orderOf(line(variant, 1))) })
	require.Equal(t, map[string]int{"OK": 3, "PURCHASE_LIMIT_REACHED": 3}, tally(orders))
	s.guest().buy(variant, 10)
}
