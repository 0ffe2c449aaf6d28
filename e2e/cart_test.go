package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func init() {
	specimens["createCart"] = func(s *shop) specimen { return specimen{s.guest(), obj{}, obj{"lines": []obj{line("variant_1", 1)}}} }
	for name, change := range map[string]func(*shop) obj{
		"addCartLines":    func(s *shop) obj { return obj{"lines": []obj{line(s.variant("5", 1), 1)}} },
		"updateCartLines": func(s *shop) obj { return obj{"lines": []obj{line(s.variant("5", 1), 1)}} },
		"updateCart":      func(*shop) obj { return obj{"email": unique() + "@example.com"} },
		"setCartCoupon":   func(s *shop) obj { return obj{"code": s.coupon(obj{"amountOff": "1"})} },
	} {
		specimens[name] = func(s *shop) specimen {
			buyer := s.guest()
			return specimen{buyer, with(obj{"cartId": buyer.cart()}, change(s)), change(s)}
		}
	}
}

const cartFields = `id email couponCode totalQuantity shippingMethod { name } order { id } notices { code field } ` + amountFields + `
	lines { id title quantity available variantId variant { id } notice { code } unitPrice { amount } }`

func (c client) cart(lines ...obj) string {
	c.t.Helper()
	return c.mutate("createCart", obj{"lines": lines}, "cart { id }").ok().text("cart.id")
}

func (c client) edit(mutation, cart string, input obj) answer {
	return c.insist(mutation, with(obj{"cartId": cart}, input), "cart { "+cartFields+" }")
}

func (c client) look(cart string) answer {
	return c.query(`query($id: ID!) { cart(id: $id) { `+cartFields+` } }`, obj{"id": cart}).ok()
}

func orderOfCart(cart string) obj {
	return keyed(obj{"cartId": cart, "email": "buyer@example.com", "shippingAddress": address})
}

func TestCartBecomesTheOrderThatItShowed(t *testing.T) {
	s := newShop(t)
	buyer, mug, plate := s.guest(), s.variant("10", 9), s.variant("3.33", 9)
	s.shippingMethod(obj{"name": "Post", "price": "4"})
	express := s.shippingMethod(obj{"name": "Express", "price": "9"})
	s.taxRate(obj{"countryCode": "US", "percent": "10"})

	cart := buyer.cart(line(mug, 1))
	require.Equal(t, []string{"3", "1"}, buyer.edit("addCartLines", cart, obj{"lines": []obj{line(plate, 1), line(mug, 2)}}).ok().texts("cart.lines.#.quantity"))
	buyer.edit("updateCartLines", cart, obj{"lines": []obj{line(mug, 0), line(plate, 3)}}).ok()
	buyer.place(keyed(obj{"cartId": cart})).is("INVALID_INPUT").at("email")
	require.Equal(t, "Post", buyer.edit("updateCart", cart, obj{"email": "a@example.com", "shippingAddress": address}).text("cart.shippingMethod.name"))
	buyer.edit("updateCart", cart, obj{"shippingMethodId": express}).ok()
	buyer.edit("setCartCoupon", cart, obj{"code": "unknown"}).is("COUPON_NOT_APPLICABLE").at("code")
	shown := buyer.edit("setCartCoupon", cart, obj{"code": s.coupon(obj{"percentOff": "10"})}).ok()
	require.Equal(t, []string{"9.99", "1.00", "9.00", "1.80", "19.79"}, shown.amounts("cart."))
	require.Equal(t, shown.amounts("cart."), buyer.quote(obj{"cartId": cart}).amounts(""))
	require.Equal(t, 3, buyer.node(shown.text("cart.lines.0.id"), "... on CartLine { quantity }").int("quantity"))
	require.Equal(t, cart, buyer.query(`{ viewer { cart { id } } }`).text("cart.id"))

	order := buyer.insist("placeOrder", obj{"cartId": cart}, "order { id email "+amountFields+" }").ok()
	require.Equal(t, shown.amounts("cart."), order.amounts("order."))
	require.Equal(t, "a@example.com", order.text("order.email"))
	require.Equal(t, order.text("order.id"), buyer.look(cart).text("order.id"))
	require.Empty(t, buyer.query(`{ viewer { cart { id } } }`).text("cart.id"))
	buyer.edit("addCartLines", cart, obj{"lines": []obj{line(mug, 1)}}).is("CART_ALREADY_ORDERED")
}

func TestAnEditAnswersWithTheCartAsItIsRead(t *testing.T) {
	s := newShop(t)
	s.taxRate(obj{"countryCode": "US", "percent": "8"})
	s.taxRate(obj{"countryCode": "DE", "percent": "19"})
	buyer := s.customer()
	cart := buyer.cart(line(s.variant("10", 9), 1))
	for _, step := range []struct {
		mutation string
		input    obj
		total    string
	}{
		{"updateCart", obj{"shippingAddress": address, "billingAddress": with(address, obj{"countryCode": "de"})}, "10.80"},
		{"addCartLines", obj{"lines": []obj{line(s.variant("5", 9), 2)}}, "21.60"},
		{"setCartCoupon", obj{"code": s.coupon(obj{"percentOff": "50", "perCustomerLimit": 1})}, "10.80"},
		{"updateCart", obj{"shippingAddress": nil}, "11.90"},
	} {
		edited := buyer.edit(step.mutation, cart, step.input).ok()
		require.Equal(t, step.total, edited.text("cart.total.amount"))
		require.JSONEq(t, buyer.look(cart).Raw, edited.Get("cart").Raw)
	}
}

func TestAnEmptyCartTakesAClaimedCoupon(t *testing.T) {
	s := newShop(t)
	buyer, code := s.customer(), s.coupon(obj{"amountOff": "5", "requiresClaim": true})
	cart := buyer.cart()
	buyer.edit("setCartCoupon", cart, obj{"code": code}).is("COUPON_NOT_APPLICABLE")
	buyer.claim(code).ok()
	require.Empty(t, buyer.edit("setCartCoupon", cart, obj{"code": code}).ok().texts("cart.notices"))
}

func TestCartIsOrderedOnce(t *testing.T) {
	s := newShop(t)
	servers, buyer, variant := []*server{s.server, s.start()}, s.guest(), s.variant("5", 10)
	orderID := func(a answer) string { return a.text("order.id") }

	oneKey := orderOfCart(buyer.cart(line(variant, 1)))
	answers := race(10, func(i int) answer { return buyer.via(servers[i%2]).place(oneKey) })
	require.Equal(t, map[string]int{"OK": 10}, tally(answers))
	require.Len(t, tallyBy(answers, orderID), 1)

	cart := buyer.cart(line(variant, 1))
	answers = race(10, func(i int) answer { return buyer.via(servers[i%2]).place(orderOfCart(cart)) })
	require.Equal(t, map[string]int{"OK": 1, "CART_ALREADY_ORDERED": 9}, tally(answers))
	require.Len(t, tallyBy(answers, orderID), 1)
	require.Equal(t, 8, s.stock(variant))
}

func TestConcurrentCartEditsAreAllKept(t *testing.T) {
	s := newShop(t)
	buyer, variant, code := s.guest(), s.variant("2.50", 100), s.coupon(obj{"amountOff": "5"})
	cart := buyer.cart()

	edits := race(26, func(i int) answer {
		if i < 6 {
			return buyer.edit("setCartCoupon", cart, obj{"code": code})
		}
		return buyer.edit("addCartLines", cart, obj{"lines": []obj{line(variant, 1)}})
	})
	require.Equal(t, map[string]int{"OK": 26}, tally(edits))
	require.Equal(t, []string{"50.00", "5.00", "0.00", "0.00", "45.00"}, buyer.look(cart).amounts(""))
}

func TestCartSaysWhatIsNoLongerAvailable(t *testing.T) {
	s := newShop(t)
	buyer, kept, scarce, withdrawn := s.guest(), s.variant("1", 5), s.variant("2", 5), s.variant("4", 5)
	cart := buyer.cart(line(scarce, 5), line(kept, 1), line(withdrawn, 1))
	buyer.edit("setCartCoupon", cart, obj{"code": s.coupon(obj{"amountOff": "1", "minimumSubtotal": "10"})}).ok()
	s.guest().buy(scarce, 1)
	product := s.staff.node(withdrawn, "... on Variant { product { id } }").text("product.id")
	s.staff.mutate("updateProduct", obj{"productId": product, "expectedVersion": 1, "status": "ARCHIVED"}, "").ok()

	seen := buyer.look(cart)
	require.Equal(t, []string{"false", "true", "false"}, seen.texts("lines.#.available"))
	require.Equal(t, []string{"OUT_OF_STOCK", "NOT_FOUND", "COUPON_NOT_APPLICABLE"}, seen.texts("notices.#.code"))
	require.Equal(t, []string{"Mug", "", "1.00"}, []string{seen.text("lines.2.title"), seen.text("lines.2.variant.id"), seen.text("total.amount")})
	require.Equal(t, scarce, buyer.place(orderOfCart(cart)).is("OUT_OF_STOCK").at("cartId").text("userErrors.0.variantId"))

	buyer.edit("updateCartLines", cart, obj{"lines": []obj{line(withdrawn, 0), line(scarce, 4)}}).ok()
	buyer.edit("addCartLines", cart, obj{"lines": []obj{line(withdrawn, 1)}}).is("NOT_FOUND").at("lines", "0", "variantId")
	buyer.edit("setCartCoupon", cart, nil).ok()
	require.Equal(t, "9.00", buyer.place(orderOfCart(cart)).ok().text("order.total.amount"))
}

func TestCartIsItsOwnersAndFollowsThemAtSignIn(t *testing.T) {
	s := newShop(t)
	variant, email, stranger := s.variant("5", 5), unique()+"@example.com", s.guest()
	guest := s.guest()
	cart := guest.cart(line(variant, 1))

	require.Empty(t, stranger.look(cart).text("id"))
	require.Empty(t, stranger.edit("addCartLines", cart, obj{"lines": []obj{line(variant, 1)}}).is("NOT_FOUND").text("cart.id"))
	stranger.place(orderOfCart(cart)).is("NOT_FOUND")
	stranger.quote(obj{"cartId": cart}).is("NOT_FOUND")

	require.Equal(t, cart, guest.register(email).query(`{ viewer { cart { id } } }`).text("cart.id"))
	later := stranger.cart(line(variant, 2))
	customer := stranger.login(email)
	require.Equal(t, later, customer.query(`{ viewer { cart { id } } }`).text("cart.id"))
	customer.place(orderOfCart(later)).ok()
}

func TestAbandonedCartsAreRemoved(t *testing.T) {
	s := newShop(t)
	buyer := s.guest()
	old, recent := buyer.cart(), buyer.cart()
	s.exec("UPDATE carts SET updated_at = now() - interval '31 days' WHERE id = $1", row(old))

	s.runSweep("carts")

	eventually(t, "the old cart is gone", func() bool { return s.count("carts") == 1 })
	require.Equal(t, recent, buyer.look(recent).text("id"))
}
