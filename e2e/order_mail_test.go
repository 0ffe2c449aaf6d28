package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// mailed waits until every order mail so far has been sent or given up.
func (s *shop) mailed() {
	s.t.Helper()
	s.relayed("mail")
	eventually(s.t, "the mails are done", func() bool { return s.count("river_job WHERE kind = 'order_mail' AND state <> 'completed'") == 0 })
}

func TestBuyerIsMailedOnceAtEachStep(t *testing.T) {
	office := newPostOffice(t)
	s := newShop(t, office.env...)
	const buyer = "buyer@example.com"
	guest, input := s.guest(), orderOf(line(s.variant("12.50", 10), 3))
	order := guest.mutate("placeOrder", input, "order { id lines { id } }").ok()
	guest.place(input).ok()
	id := order.text("order.id")

	received := office.next(buyer)
	require.Equal(t, "We have your order 1001", received.subject)
	require.Regexp(t, `(?s)Please pay by .*3 x Mug: 37.50 USD\n\nTotal: 37.50 USD\n`, received.text)
	require.NotContains(t, received.text, "Example Street", "an unpaid order's mail quotes nothing that was typed")

	s.staff.mutate("recordPayment", obj{"orderId": id, "reference": unique(), "amount": "37.50"}, "").ok()
	confirmed := office.next(buyer)
	require.Equal(t, "Order 1001 is confirmed", confirmed.subject)
	require.Contains(t, confirmed.text, "Total: 37.50 USD\n\nShipping to:\nBuyer\n1 Example Street\nSpringfield\nUS\n")

	s.staff.mutate("fulfillOrder", obj{
		"orderId": id, "lines": []obj{{"orderLineId": order.text("order.lines.0.id"), "quantity": 2}},
		"carrier": "Post", "trackingNumber": "RR123", "trackingUrl": "https://post.example/RR123",
	}, "").ok()
	shipped := office.next(buyer)
	require.Equal(t, "Order 1001 is on its way", shipped.subject)
	require.Contains(t, shipped.text, "2 x Mug\n\nCarrier: Post\nTracking number: RR123\nFollow it at: https://post.example/RR123\n")
	s.staff.mutate("fulfillOrder", obj{"orderId": id}, "").ok()
	rest := office.next(buyer)
	require.Contains(t, rest.text, "1 x Mug\n\nShipping to:")
	require.NotEqual(t, shipped.header.Get("Message-ID"), rest.header.Get("Message-ID"))

	s.mailed()
	s.exec("UPDATE outbox_consumers SET pending = '{[1,)}' WHERE name = 'mail'") // as after a crash
	s.mailed()
	require.Empty(t, office.box(buyer))
}

func TestMailThatFailsHoldsUpNoOther(t *testing.T) {
	office := newPostOffice(t)
	s := newShop(t, office.env...)
	office.refuse("busy@example.com", 451)
	office.refuse("gone@example.com", 550)
	variant := s.variant("5", 10)
	for _, name := range []string{"busy", "gone", "fine"} {
		s.guest().place(with(orderOf(line(variant, 1)), obj{"email": name + "@example.com"})).ok()
	}

	require.Contains(t, office.next("fine@example.com").subject, "1003")
	require.Contains(t, office.next("busy@example.com").subject, "1001")
	s.mailed()
	require.Empty(t, office.box("gone@example.com"), "an address refused for good is not tried again")
	require.NotContains(t, s.server.output(), "gone@example.com")
}
