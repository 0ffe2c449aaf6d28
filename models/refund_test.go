package models

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var dollars = Currency{Code: "USD", Digits: 2}

// anyPaidOrder is a randomly priced order, paid in random instalments.
func anyPaidOrder(t *testing.T, random *rand.Rand) *OrderBook {
	market, purchase := anyPurchase(random)
	order, err := market.Sell(purchase, nil)
	require.NoError(t, err)
	order.ID = 1
	for _, line := range order.Lines {
		line.OrderID = 1
	}
	book := NewOrderBook(order, Entries{}, dollars, time.Time{})
	for book.ConfirmIfPaid(); book.outstanding() > 0; {
		instalment := min(book.outstanding(), 1+Money(random.Int64N(int64(book.Total))))
		require.NoError(t, book.Record(Call{}, RecordPaymentInput{Amount: dollars.Format(instalment)}))
	}
	return book
}

// anyUnits is some of the units that have not been refunded, or nil when none is left.
func anyUnits(random *rand.Rand, book *OrderBook) (units []OrderLineQuantityInput) {
	for _, i := range random.Perm(len(book.Lines)) {
		if line := book.Lines[i]; line.unrefundedQuantity() > 0 && (units == nil || random.IntN(3) == 0) {
			units = append(units, OrderLineQuantityInput{OrderLineID: line.GlobalID(), Quantity: 1 + random.Int32N(line.unrefundedQuantity())})
		}
	}
	return units
}

func TestRefundsReturnAtMostAndFinallyExactlyWhatWasPaid(t *testing.T) {
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		book := anyPaidOrder(t, random)
		byAmountToo := seed%2 == 0

		var returned Money
		for units := anyUnits(random, book); units != nil; units = anyUnits(random, book) {
			in := RefundOrderInput{Lines: units}
			if byAmountToo && random.IntN(3) == 0 {
				in = RefundOrderInput{Amount: new(dollars.Format(1 + Money(random.Int64N(1+int64(book.Total)/2))))}
			}
			position, err := book.Refund(Call{}, in)
			if err != nil {
				var refusal Refusal
				require.ErrorAs(t, err, &refusal)
				require.Equal(t, ErrorCodeRefundExceedsPayment, refusal[0].Code, "seed %d", seed)
				require.True(t, byAmountToo, "seed %d: lines alone always fit", seed)
				if in.Lines != nil {
					break
				}
				continue
			}
			for _, part := range At(book.Refunds, position).Parts {
				returned += part.Units
			}
			require.LessOrEqual(t, returned, book.Total, "seed %d", seed)
			require.Equal(t, returned, book.Refunded, "seed %d", seed)
			require.Zero(t, book.RefundDue, "seed %d", seed)
		}
		require.Equal(t, book.Total, returned, "seed %d", seed)
		for _, payment := range book.Payments {
			require.Equal(t, payment.Units, payment.Refunded, "seed %d", seed)
		}
	}
}

func TestUnitsOfALineComeToItsTotal(t *testing.T) {
	line := &OrderLine{OrderID: 1, Quantity: 3, Total: 1000}
	book := NewOrderBook(&Order{ID: 1, Status: OrderStatusAwaitingPayment, Totals: Totals{Total: 1250}, Lines: []*OrderLine{line}}, Entries{}, dollars, time.Time{})
	require.NoError(t, book.Record(Call{}, RecordPaymentInput{Amount: "12.50"}))

	for _, want := range []Money{333, 334, 333 + 250} {
		position, err := book.Refund(Call{}, RefundOrderInput{Lines: []OrderLineQuantityInput{{OrderLineID: line.GlobalID(), Quantity: 1}}})
		require.NoError(t, err)
		require.Equal(t, want, At(book.Refunds, position).Units)
	}
}

func TestReportsInAnyOrderGiveTheSameBooks(t *testing.T) {
	for seed := range uint64(500) {
		book := NewOrderBook(&Order{ID: 1, Status: OrderStatusAwaitingPayment, Totals: Totals{Total: 3000}}, Entries{}, dollars, time.Time{})
		position, err := book.StartPayment(PaymentTerms{Offers: []PaymentOffer{{Method: PaymentMethodStripe}}})
		require.NoError(t, err)
		payment := At(book.Payments, position)

		var reports []func()
		for _, state := range []PaymentState{PaymentStatePending, PaymentStateProcessing, PaymentStateSucceeded} {
			reports = append(reports, func() {
				book.ReportPayment(payment, PaymentReport{Reference: "pi", State: state, Received: Sum{Units: 3000}}, time.Hour)
			})
		}
		for _, refund := range []RefundReport{
			{Reference: "a", Units: 500, Status: RefundStatusPending}, {Reference: "a", Units: 500, Status: RefundStatusSucceeded},
			{Reference: "b", Units: 2000, Status: RefundStatusSucceeded}, {Reference: "b", Units: 2000, Status: RefundStatusFailed},
			{Reference: "c", Units: 2000, Status: RefundStatusSucceeded},
		} {
			reports = append(reports, func() { book.ReportRefund(payment, refund) })
		}
		// A refund that comes too early is left for the reconciler, which the later rounds stand for.
		random := rand.New(rand.NewPCG(seed, 0))
		for range 3 {
			for _, i := range random.Perm(len(reports)) {
				reports[i]()
			}
		}
		require.Equal(t, "CONFIRMED 3000 2500 3", fmt.Sprint(book.Status, " ", book.Paid, book.Refunded, len(book.Refunds)), "seed %d", seed)
	}
}

func TestEveryChangeAfterThePlacingIsAnEvent(t *testing.T) {
	for _, kind := range AllOrderChangeKind {
		require.Equal(t, kind != OrderChangeKindPlaced, eventTypes[kind] != "", kind)
	}
}
