package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"oncecart/internal/stripe/stripetest"
)

func init() {
	specimens["startPayment"] = func(s *shop) specimen {
		buyer := s.guest()
		return specimen{buyer, obj{"orderId": buyer.buy(s.variant("5", 1), 1)}, obj{"orderId": "order_999999"}}
	}
	specimens["completeTestPayment"] = func(s *shop) specimen {
		started := specimens["startPayment"](s)
		started.caller.mutate("startPayment", started.input, "").ok()
		return started
	}
	specimens["recordPayment"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"orderId": s.guest().buy(s.variant("5", 1), 1), "reference": unique(), "amount": "5"}, obj{"amount": "4"}}
	}
}

func TestRecordPayment(t *testing.T) {
	s := newShop(t)
	buyer, variant := s.guest(), s.variant("10", 100)

	t.Run("in parts, and too much", func(t *testing.T) {
		s, order := s.in(t), buyer.buy(variant, 3)
		require.Equal(t, "AWAITING_PAYMENT UNPAID 0.00 0.00 0.00", s.books(order))
		s.record(order, "10").ok()
		require.Equal(t, "AWAITING_PAYMENT PARTIALLY_PAID 10.00 0.00 0.00", s.books(order))
		require.Equal(t, 1, s.record(order, "25").ok().int("order.version"))
		require.Equal(t, "CONFIRMED PAID 35.00 0.00 5.00", s.books(order))
		s.refund(order, obj{"amount": "5"}).ok()
		require.Equal(t, "CONFIRMED PAID 35.00 5.00 0.00", s.books(order))
		require.Equal(t, []string{"order.placed", "payment.succeeded", "payment.succeeded", "order.paid", "order.refunded"}, s.events(order))
		require.Equal(t, []string{"PLACED", "PAYMENT_SUCCEEDED", "PAYMENT_SUCCEEDED", "PAID", "REFUNDED"}, s.order(order).texts("history.#.kind"))
	})
	t.Run("for a cancelled order", func(t *testing.T) {
		s, order := s.in(t), buyer.buy(variant, 1)
		buyer.mutate("cancelOrder", obj{"orderId": order}, "").ok()
		s.record(order, "10").ok()
		require.Equal(t, "CANCELLED PAID 10.00 0.00 10.00", s.books(order))
	})
	t.Run("bad input", func(t *testing.T) {
		s, order := s.in(t), buyer.buy(variant, 1)
		for _, amount := range []string{"0", "-1", "1.001", "99999999999999999"} {
			s.record(order, amount).is("INVALID_INPUT").at("amount")
		}
		s.staff.mutate("recordPayment", obj{"orderId": order, "reference": " ", "amount": "1"}, "").is("INVALID_INPUT").at("reference")
		s.record("order_999999", "1").is("NOT_FOUND")
	})
	t.Run("a held order delays no other", func(t *testing.T) {
		s, held, free := s.in(t), buyer.buy(variant, 1), buyer.buy(variant, 1)
		release := s.hold("SELECT FROM orders WHERE id = $1 FOR UPDATE", row(held))
		answers := race(2, func(i int) answer {
			if i == 0 {
				return s.record(held, "10")
			}
			defer release()
			return s.record(free, "10")
		})
		require.Equal(t, map[string]int{"OK": 2}, tally(answers))
	})
	t.Run("a free order is paid at once", func(t *testing.T) {
		s := s.in(t)
		order := buyer.buy(s.variant("0", 1), 1)
		require.Equal(t, "CONFIRMED PAID 0.00 0.00 0.00", s.books(order))
		require.Equal(t, []string{"order.placed", "order.paid"}, s.events(order))
		buyer.startPayment(order).is("INVALID_STATE")
	})
	t.Run("no method is offered by default", func(t *testing.T) {
		order := buyer.buy(variant, 1)
		buyer.startPayment(order).is("INVALID_STATE")
		buyer.mutate("completeTestPayment", obj{"orderId": order}, "").is("INVALID_STATE")
	})
}

func TestRacingPaymentsAreEachBookedOnce(t *testing.T) {
	s := newShop(t)
	staff := []client{s.staff, s.staff.via(s.start())}
	buyer, variant := s.guest(), s.variant("10", 100)
	orders := []string{buyer.buy(variant, 1), buyer.buy(variant, 1), buyer.buy(variant, 2)}

	oneReference := race(20, func(i int) answer {
		return staff[i%2].insist("recordPayment", obj{"orderId": orders[i/10], "reference": []string{"transfer", " transfer "}[i%2], "amount": "10"}, "")
	})
	require.Equal(t, map[string]int{"OK": 1, "INVALID_STATE": 19}, tally(oneReference))
	require.Equal(t, 1, s.count("orders WHERE paid > 0"))

	instalments := race(40, func(i int) answer {
		return staff[i%2].insist("recordPayment", obj{"orderId": orders[2], "reference": fmt.Sprint("part ", i), "amount": "1"}, "")
	})
	require.Equal(t, map[string]int{"OK": 40}, tally(instalments))
	require.Equal(t, "CONFIRMED PAID 40.00 0.00 20.00", s.books(orders[2]))
	require.Len(t, s.events(orders[2]), 42, "placed, paid once, and each payment")
}

func TestMoneyKeysOutliveTheirRecords(t *testing.T) {
	s := newShop(t)
	order := s.guest().buy(s.variant("10", 2), 2)
	names := []string{"recordPayment", "refundOrder", "fulfillOrder"}
	inputs := []obj{keyed(obj{"reference": "transfer", "amount": "20"}), keyed(obj{"amount": "5"}), keyed(obj{"lines": s.units(order, 0, 1)})}

	for i, name := range names {
		input, selection := with(inputs[i], obj{"orderId": order}), objectsOf(schema().Mutation.Fields.ForName(name))
		first := s.staff.mutate(name, input, selection).ok()
		s.exec("DELETE FROM idempotency_records")
		again := s.staff.mutate(name, input, selection).ok()
		require.True(t, again.replayed(), name)
		require.Equal(t, first.texts("@values.#.id"), again.texts("@values.#.id"))
	}
	require.Equal(t, "CONFIRMED PARTIALLY_REFUNDED 20.00 5.00 0.00", s.books(order))
}

func TestTestAndManualPayments(t *testing.T) {
	s := newShop(t, "ONCECART_TEST_PAYMENTS=true", "ONCECART_MANUAL_PAYMENT_INSTRUCTIONS=Pay to our account.")
	buyer, variant := s.guest(), s.variant("10", 10)

	order := buyer.buy(variant, 2)
	buyer.mutate("completeTestPayment", obj{"orderId": order}, "").is("INVALID_STATE")
	s.guest().startPayment(order).is("NOT_FOUND")
	payment := buyer.startPayment(order).ok().text("payment.id")
	s.guest().mutate("completeTestPayment", obj{"orderId": order}, "").is("NOT_FOUND")
	require.Equal(t, "CONFIRMED", buyer.mutate("completeTestPayment", obj{"orderId": order}, orderFields).ok().text("order.status"))
	require.Equal(t, "SUCCEEDED", buyer.node(payment, "... on Payment { state }").text("state"))
	require.Equal(t, "null", s.guest().node(payment, "").ok().Raw)
	require.Equal(t, "SUCCEEDED", s.refund(order, obj{"amount": "5"}).ok().text("refund.status"))

	order = buyer.place(with(orderOf(line(variant, 1)), obj{"paymentMethod": "MANUAL"})).ok().text("order.id")
	started := buyer.startPayment(order).ok()
	require.Equal(t, "Pay to our account.", started.text("instructions"))
	require.Empty(t, started.text("clientSecret"))
	require.WithinDuration(t, time.Now().Add(7*24*time.Hour), s.order(order).Get("expiresAt").Time(), time.Hour)
}

func TestUnsafePaymentSettingsDoNotStart(t *testing.T) {
	s, fake := newStoppedShop(t), stripetest.New(t)
	for complaint, env := range map[string][]string{
		"webhook secret is required": {"ONCECART_STRIPE_SECRET_KEY=sk_test_x"},
		"live Stripe key":            {"ONCECART_STRIPE_SECRET_KEY=sk_live_x", "ONCECART_STRIPE_WEBHOOK_SECRET=whsec_x", "ONCECART_TEST_PAYMENTS=true"},
		"must be more than 0":        {"ONCECART_PAYMENT_WINDOW=0s"},
	} {
		require.Contains(t, s.refusedStart(append(env, "ONCECART_STRIPE_URL="+fake.URL)...), complaint)
	}
}

func TestAuditCatchesCorruptedMoney(t *testing.T) {
	s := newShop(t)
	order, _ := s.paidOrder(3)
	s.refund(order, obj{"lines": s.units(order, 0, 1)}).ok()

	s.auditCatches(
		corruption{"money equals its payments", "UPDATE payments SET amount = amount + 1", "UPDATE payments SET amount = amount - 1"},
		corruption{"money equals its payments", "UPDATE orders SET refund_due = 1", "UPDATE orders SET refund_due = 0"},
		corruption{"paid in full", "UPDATE orders SET status = 'AWAITING_PAYMENT', refunded = 0", "UPDATE orders SET status = 'CONFIRMED', refunded = 1000"},
		corruption{"equal their parts", "UPDATE refunds SET amount = amount + 1", "UPDATE refunds SET amount = amount - 1"},
		corruption{"equal their parts", "UPDATE payments SET refunded = 0", "UPDATE payments SET refunded = 1000"},
		corruption{"on its list", `UPDATE refunds SET parts = jsonb_set(parts, '{0,status}', '"PENDING"')`,
			`UPDATE refunds SET parts = jsonb_set(parts, '{0,status}', '"SUCCEEDED"')`},
		corruption{"sent and refunded units", "UPDATE order_lines SET fulfilled_quantity = 1", "UPDATE order_lines SET fulfilled_quantity = 0"},
	)
}
