package models

import (
	"slices"
	"strings"
	"time"
)

// The kinds of a payment's ids.
const (
	KindPayment      Kind = "payment"
	KindStrayPayment Kind = "strayPayment"
)

const (
	// maxStartedPayments bounds what one buyer can ask of a provider. An open payment is reused, so few are needed.
	maxStartedPayments = 20
	// FirstCheckAfter keeps the reconciler from a call that a request is making itself.
	FirstCheckAfter = 10 * time.Second
	// lastCheckBefore is how long before its expiry an order gets a last chance of a webhook that was lost.
	lastCheckBefore = 10 * time.Second
	// bankWindow is how long an order waits for a payment that is with a bank. The slowest debits take 14 business days.
	bankWindow = 21 * 24 * time.Hour
)

// Payment is money received for an order, or an attempt to collect it. Its Sum is what was asked for until it succeeds.
type Payment struct {
	Entry
	Sum
	Method    PaymentMethod
	State     PaymentState
	Reference *string
	// Refunded counts refunds made or under way, in the payment's own currency.
	Refunded Money
	Disputes []Dispute `bun:"type:jsonb"`
	// Failure is why the provider would not open it, in words for the buyer.
	Failure *string
	// Unwanted marks an open payment that the order no longer needs, for the provider to cancel.
	Unwanted bool
	// DueAt is when the reconciler next asks the provider, and Checks how often it has since there was news.
	DueAt       *time.Time
	Checks      int32
	Key         *string
	Fingerprint []byte
	CreatedAt   time.Time
}

// StartPaymentPayload is the answer to startPayment.
type StartPaymentPayload struct {
	Payload
	Order                      *Order
	Payment                    *Payment
	ClientSecret, Instructions *string
}

// GlobalID implements Node.
func (p *Payment) GlobalID() ID { return KindPayment.ID(p.Row()) }

// IsOpen reports whether money may yet come of the payment.
func (p *Payment) IsOpen() bool {
	return p.State == PaymentStatePending || p.State == PaymentStateProcessing
}

func (p *Payment) refundable() Money {
	if p.State != PaymentStateSucceeded {
		return 0
	}
	return p.Units - p.Refunded - p.chargedBack()
}

// Check implements Input.
func (StartPaymentInput) Check(Checker) {}

// Check implements Input.
func (CompleteTestPaymentInput) Check(Checker) {}

// Check implements Input.
func (in RecordPaymentInput) Check(c Checker) {
	c.Name("reference", &in.Reference)
	c.positiveMoney("amount", &in.Amount)
}

// BookedReference is the reference as it is stored and compared.
func (in RecordPaymentInput) BookedReference() string { return strings.TrimSpace(in.Reference) }

// Record books money that arrived outside a provider.
func (b *OrderBook) Record(call Call, in RecordPaymentInput) error {
	amount := b.currency.Money(in.Amount)
	if len(b.Payments) >= maxEntries {
		return tooMany("payments", maxEntries)
	}
	if b.Paid+amount > MaxMoney {
		return Refuse(ErrorCodeInvalidInput, "amount would take what was paid past %s.", b.currency.Format(MaxMoney)).At("amount")
	}
	payment := b.addPayment(PaymentMethodManual)
	payment.Reference, payment.Key, payment.Fingerprint = new(in.BookedReference()), &call.Key, call.Fingerprint
	b.receive(payment, Sum{Units: amount})
	return nil
}

// StartPayment finds or adds the payment that collects the rest of the order, and returns its position. MANUAL needs none.
func (b *OrderBook) StartPayment(terms PaymentTerms) (int32, error) {
	if !b.can(actionPay) {
		return 0, b.cannot(actionPay)
	}
	method, _, err := terms.Choose(b.PaymentMethod)
	if err != nil { // the shop has stopped offering it
		method, _, _ = terms.Choose(nil)
	}
	switch {
	case method == nil:
		return 0, Refuse(ErrorCodeInvalidState, "This shop offers no payment method: its staff record payments.").At("orderId")
	case *method == PaymentMethodManual:
		return 0, nil
	case b.OpenPayment(*method) != nil:
		return b.OpenPayment(*method).Position, nil
	case len(b.Payments) >= maxStartedPayments:
		return 0, tooMany("attempts at payment", maxStartedPayments)
	}
	payment := b.addPayment(*method)
	payment.Units = b.outstanding()
	b.schedule(payment, FirstCheckAfter)
	return payment.Position, nil
}

// OpenPayment is the payment by a method that the order is waiting for, or nil.
func (b *OrderBook) OpenPayment(method PaymentMethod) *Payment {
	for _, payment := range b.Payments {
		if payment.Method == method && payment.IsOpen() && !payment.Unwanted {
			return payment
		}
	}
	return nil
}

func (b *OrderBook) addPayment(method PaymentMethod) *Payment {
	payment := &Payment{Entry: b.nextEntry(len(b.Payments)), Method: method, State: PaymentStatePending, CreatedAt: b.now}
	b.Payments, b.Edits.Payments.Added = append(b.Payments, payment), append(b.Edits.Payments.Added, payment)
	return payment
}

// receive is the one way in which money arrives. It is always booked, and what the order does not need goes back.
func (b *OrderBook) receive(payment *Payment, sum Sum) {
	payment.Sum, payment.State, payment.DueAt = sum, PaymentStateSucceeded, nil
	b.Edits.Payments.change(payment)
	b.note(OrderChangeKindPaymentSucceeded, payment)
	if payment.ForeignCurrency != nil {
		b.addRefund(&Refund{Origin: RefundOriginAutomatic, Sum: sum, Parts: b.draw(sum.Units, 0, payment)})
		return
	}
	b.returnDue(payment)
}

// PaymentReport is what a provider says of a payment. Reports come late, out of order and more than once.
type PaymentReport struct {
	Reference string
	State     PaymentState
	Received  Sum
}

// Concerns reports whether the payment can be the provider's of that reference.
func (p *Payment) Concerns(reference string) bool { return Or(p.Reference, reference) == reference }

// ReportPayment books what is new in a report. window is how long the buyer has to try again if a bank says no.
func (b *OrderBook) ReportPayment(payment *Payment, report PaymentReport, window time.Duration) {
	if payment.State == PaymentStateSucceeded || !payment.Concerns(report.Reference) {
		return
	}
	if payment.Reference == nil {
		payment.Reference = &report.Reference
		b.Edits.Payments.change(payment)
	}
	switch {
	case report.State == PaymentStateSucceeded:
		b.receive(payment, report.Received)
	case !payment.IsOpen(), report.State == payment.State:
	case report.State == PaymentStateProcessing:
		if !payment.Unwanted {
			b.ExpiresAt = new(b.now.Add(bankWindow))
		}
		b.setState(payment, report.State, OrderChangeKindPaymentProcessing)
	default:
		if b.can(actionPay) && b.waitsOnlyFor(payment) {
			b.ExpiresAt = new(b.now.Add(window))
		}
		kind := OrderChangeKindPaymentFailed
		if report.State == PaymentStateCancelled {
			kind = OrderChangeKindPaymentCancelled
		}
		b.setState(payment, report.State, kind)
	}
}

// waitsOnlyFor reports whether the payment is with a bank, and no other is.
func (b *OrderBook) waitsOnlyFor(payment *Payment) bool {
	return payment.State == PaymentStateProcessing &&
		!slices.ContainsFunc(b.Payments, func(other *Payment) bool { return other != payment && other.State == PaymentStateProcessing })
}

// FailPayment books a provider's refusal to open a payment.
func (b *OrderBook) FailPayment(payment *Payment, why string) {
	if payment.IsOpen() && payment.Reference == nil {
		payment.Failure = &why
		b.setState(payment, PaymentStateFailed, OrderChangeKindPaymentFailed)
	}
}

func (b *OrderBook) setState(payment *Payment, state PaymentState, kind OrderChangeKind) {
	payment.State = state
	b.schedule(payment, FirstCheckAfter) // in case the report was an old one
	if !payment.IsOpen() {
		payment.DueAt = nil
	}
	b.note(kind, payment)
}

func (b *OrderBook) giveUpStalePayments() {
	for _, payment := range b.Payments {
		if payment.IsOpen() && !payment.Unwanted && payment.Units != b.outstanding() {
			payment.Unwanted = true
			b.schedule(payment, 0)
		}
	}
}

func (b *OrderBook) schedule(payment *Payment, after time.Duration) {
	payment.DueAt, payment.Checks = new(b.now.Add(after)), 0
	b.Edits.Payments.change(payment)
}

// Reconciled ends a round with the provider that began when the payment was due at claimed. If it has been
// rescheduled since, there is news that the round may have missed.
func (b *OrderBook) Reconciled(payment *Payment, claimed time.Time) {
	if payment.DueAt == nil || !payment.DueAt.Equal(claimed) {
		return
	}
	b.Edits.Payments.change(payment)
	if !payment.IsOpen() && !slices.ContainsFunc(b.partsOf(payment), func(part RefundShare) bool { return part.Status == RefundStatusPending }) {
		payment.DueAt = nil
	} else if payment.IsOpen() && b.ExpiresAt != nil {
		if last := b.ExpiresAt.Add(-lastCheckBefore); last.After(b.now) && last.Before(claimed) {
			payment.DueAt = &last
		}
	}
}

// StrayPayment is money that a provider took in the shop's name for no payment that the shop knows, as happens
// after its database is restored from a backup.
type StrayPayment struct {
	ID int64 `bun:",pk,autoincrement"`
	Sum
	Method    PaymentMethod
	Reference string
	CreatedAt time.Time
}

// The API's containers of stray payments.
type (
	StrayPaymentConnection = Connection[StrayPayment]
	StrayPaymentEdge       = Edge[StrayPayment]
)

// Event tells of the money, once.
func (p *StrayPayment) Event(currency Currency) Event {
	id := KindStrayPayment.ID(p.ID)
	return Event{Type: "payment.stray", Subject: id, Sequence: 1, Data: p.event(id, currency)}
}
