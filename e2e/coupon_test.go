package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func init() {
	specimens["createCoupon"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"code": unique(), "percentOff": "10"}, obj{"percentOff": "11"}}
	}
	specimens["disableCoupon"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"couponId": s.couponNamed(s.coupon(obj{"amountOff": "1"})).text("id")}, obj{"couponId": "coupon_999"}}
	}
	specimens["claimCoupon"] = func(s *shop) specimen {
		return specimen{s.customer(), obj{"code": s.coupon(obj{"amountOff": "1", "requiresClaim": true})}, obj{"code": "other"}}
	}
}

// coupon adds a coupon, and returns its code.
func (s *shop) coupon(terms obj) string {
	s.t.Helper()
	return s.staff.mutate("createCoupon", with(obj{"code": unique()}, terms), "coupon { code }").ok().text("coupon.code")
}

func (s *shop) couponNamed(code string) answer {
	found := s.staff.query(`query($code: String) { coupons(code: $code) { nodes { id claims uses } } }`, obj{"code": code})
	found.Result = found.Get("nodes.0")
	return found
}

func (c client) redeem(code, variant string) answer {
	return c.place(with(orderOf(line(variant, 1)), obj{"couponCode": code}))
}

func (c client) claim(code string) answer {
	return c.insist("claimCoupon", obj{"code": code}, "issuedCoupon { id coupon { code } }")
}

// customers makes accounts without paying for a password hash each: a guest's row is given an email, and its session renewed.
func (s *shop) customers(count int) []client {
	s.t.Helper()
	customers := s.guests(count)
	for i, guest := range customers {
		s.exec(`UPDATE customers SET email = $2, password_hash = '' WHERE id = $1`, row(guest.viewerID()), unique()+"@example.com")
		customers[i] = guest.as(guest.query(`mutation { renewSession { token } }`).ok().text("token"))
	}
	return customers
}

func TestOneUseCouponGivesOneDiscount(t *testing.T) {
	s := newShop(t)
	servers, variant := []*server{s.server, s.start()}, s.variant("50", 100)
	buyers, once := s.guests(20), s.coupon(obj{"amountOff": "5", "totalLimit": 1})

	orders := race(20, func(i int) answer { return buyers[i].via(servers[i%2]).redeem(" "+strings.ToLower(once)+" ", variant) })
	require.Equal(t, map[string]int{"OK": 1, "COUPON_EXHAUSTED": 19}, tally(orders))
	require.Equal(t, map[string]int{"45.00": 1, "": 19}, tallyBy(orders, func(a answer) string { return a.text("order.total.amount") }))

	customer, each := s.customer(), s.coupon(obj{"amountOff": "5", "perCustomerLimit": 1})
	orders = race(8, func(i int) answer { return customer.via(servers[i%2]).redeem(each, variant) })
	require.Equal(t, map[string]int{"OK": 1, "COUPON_LIMIT_REACHED": 7}, tally(orders))
	buyers[0].redeem(each, variant).is("COUPON_NOT_APPLICABLE").at("couponCode")
	require.Equal(t, 98, s.stock(variant))
}

func TestCouponTerms(t *testing.T) {
	s := newShop(t)
	buyer, variant, hour := s.guest(), s.variant("50", 100), time.Hour
	disabled := s.coupon(obj{"amountOff": "5"})
	s.staff.mutate("disableCoupon", obj{"couponId": s.couponNamed(disabled).text("id")}, "").ok()

	for reason, code := range map[string]string{
		"no such":    "never-made",
		"no such c":  disabled,
		"valid from": s.coupon(obj{"amountOff": "5", "startsAt": time.Now().Add(hour)}),
		"expired":    s.coupon(obj{"amountOff": "5", "endsAt": time.Now().Add(-hour)}),
		"50.01 USD":  s.coupon(obj{"amountOff": "5", "minimumSubtotal": "50.01"}),
	} {
		require.Contains(t, buyer.redeem(code, variant).is("COUPON_NOT_APPLICABLE").text("userErrors.0.message"), reason)
	}
	require.Equal(t, "0.00", buyer.redeem(s.coupon(obj{"amountOff": "80", "minimumSubtotal": "50"}), variant).ok().text("order.total.amount"))

	s.staff.mutate("createCoupon", obj{"code": " " + strings.ToLower(disabled), "amountOff": "1"}, "").is("INVALID_INPUT").at("code")
	s.staff.mutate("createCoupon", obj{"code": "x", "amountOff": "1", "percentOff": "1"}, "").is("INVALID_INPUT")
	s.staff.mutate("createCoupon", obj{"code": "x", "percentOff": "100.5"}, "").is("INVALID_INPUT").at("percentOff")
	require.Empty(t, buyer.node(s.couponNamed(disabled).text("id"), "").text("id"), "ids must not give codes away")
}

func TestCancellingGivesTheCouponBackOnce(t *testing.T) {
	s := newShop(t)
	buyer, variant := s.customer(), s.variant("50", 100)
	counted := s.coupon(obj{"amountOff": "5", "totalLimit": 1, "perCustomerLimit": 1})
	claimed := s.coupon(obj{"amountOff": "5", "totalLimit": 1, "perCustomerLimit": 1, "requiresClaim": true})
	wallet := func() []string {
		return buyer.query(`{ viewer { coupons { nodes { coupon { code } } } } }`).texts("coupons.nodes.#.coupon.code")
	}
	buyer.redeem(claimed, variant).is("COUPON_NOT_APPLICABLE")
	buyer.claim(counted).is("COUPON_NOT_APPLICABLE")
	buyer.claim(claimed).ok()
	require.Equal(t, []string{claimed}, wallet())

	for _, code := range []string{counted, claimed} {
		order := buyer.redeem(code, variant).ok().text("order.id")
		require.NotEqual(t, "OK", buyer.redeem(code, variant).code())
		race(4, func(int) answer { return buyer.insist("cancelOrder", obj{"orderId": order}, "") })
		require.Equal(t, 0, s.couponNamed(code).int("uses"))
		uses := race(4, func(int) answer { return buyer.redeem(code, variant) })
		require.Equal(t, 1, tally(uses)["OK"])
	}
	require.Empty(t, wallet())
	buyer.claim(claimed).is("COUPON_LIMIT_REACHED")

	s.auditCatches(
		corruption{"coupon's counts", "UPDATE coupons SET uses = 0", "UPDATE coupons SET uses = 1"},
		corruption{"coupon's counts", "UPDATE issued_coupons SET order_id = order_id - 1", "UPDATE issued_coupons SET order_id = order_id + 1"},
		corruption{"against the limit", "UPDATE allowances SET taken = 0", "UPDATE allowances SET taken = 1"},
	)
}

func TestGuessingAtCodesIsLimitedAcrossServers(t *testing.T) {
	s := newShop(t, "ONCECART_RATE_LIMIT=on")
	servers, buyer := []*server{s.server, s.start()}, s.guest()
	lines, known := []obj{line(s.variant("50", 100), 1)}, s.coupon(obj{"amountOff": "5"})
	for range 30 {
		buyer.quote(obj{"lines": lines, "couponCode": known}).ok()
	}
	guesses := race(30, func(i int) answer { return buyer.via(servers[i%2]).quote(obj{"lines": lines, "couponCode": unique()}) })
	require.Equal(t, map[string]int{"COUPON_NOT_APPLICABLE": 19, "RATE_LIMITED": 11}, tally(guesses))
}

func TestCouponsAndSalesCanNeedAVerifiedEmail(t *testing.T) {
	s := newShop(t, "ONCECART_DEMO=true", "ONCECART_REQUIRE_VERIFIED_EMAIL=true")
	buyer, plain, onSale, code := s.customer(), s.variant("50", 9), s.variant("50", 9), s.coupon(obj{"amountOff": "5"})
	s.sale(onSale, nil)

	buyer.redeem(code, plain).is("COUPON_NOT_APPLICABLE")
	buyer.place(orderOf(line(onSale, 1))).is("PURCHASE_LIMIT_REACHED")
	s.exec("UPDATE customers SET email_verified_at = now() WHERE email IS NOT NULL")
	buyer.redeem(code, onSale).ok()
}
