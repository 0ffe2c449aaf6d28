package e2e

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestDemoIsServedOnlyWhenAskedFor(t *testing.T) {
	s := newShop(t)
	for path, status := range map[string]int{"/": http.StatusOK, "/rush": http.StatusNotFound, "/demo/shop.js": http.StatusNotFound} {
		got, _, body := s.server.page(path)
		require.Equal(t, status, got, path)
		require.NotContains(t, body, "/demo/")
	}

	s.use(s.start("ONCECART_DEMO=true", "ONCECART_ADMIN_TOKEN="))

	link := regexp.MustCompile(`/rush#token=(\S+)`).FindStringSubmatch(s.server.output())
	require.NotNil(t, link, s.server.output())
	s.anonymous.as(link[1]).query(`{ audit { breaches } }`).ok()
	for _, path := range []string{"/", "/rush", "/demo/rush.js"} {
		status, header, body := s.server.page(path)
		require.Equal(t, http.StatusOK, status, path)
		require.Contains(t, header.Get("Content-Security-Policy"), "default-src 'none'")
		require.NotContains(t, body, link[1])
	}
}

func TestDemoAddsItsTermsOnceAndPrintsNoConfiguredToken(t *testing.T) {
	s := newShop(t, "ONCECART_DEMO=true")
	require.NotContains(t, s.server.output(), adminToken)
	s.exec("DELETE FROM idempotency_records")

	s.use(s.start())

	require.Equal(t, []int{1, 2, 1}, []int{s.count("coupons"), s.count("shipping_methods"), s.count("tax_rates")})
}

func TestAuditQueryShowsBreachesToStaffOnly(t *testing.T) {
	s := newShop(t)
	const audit, stock = `{ audit { invariant breaches examples } }`, `#(invariant=="stock equals its history")`
	s.variant("5", 10)
	s.anonymous.query(audit).is("UNAUTHENTICATED")
	s.guest().query(audit).is("FORBIDDEN")
	require.Equal(t, "0", s.staff.query(audit).ok().text(stock+".breaches"))

	s.corrupted = true
	s.exec("UPDATE variants SET stock = stock + 1")

	findings := s.staff.query(audit).ok()
	require.Equal(t, 1, findings.int(stock+".breaches"))
	require.Len(t, findings.texts(stock+".examples"), 1)
}
