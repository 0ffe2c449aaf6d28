package models

import (
	"fmt"
	"slices"
	"time"
)

// KindRefund is the kind of a refund's id.
const KindRefund Kind = "refund"

// Refund is money going back to a buyer.
type Refund struct {
	Entry
	Sum
	Origin      RefundOrigin
	Parts       []RefundPart        `bun:"type:jsonb"`
	Lines       []OrderLineQuantity `bun:"type:jsonb"`
	Restocked   bool
	Key         *string
	Fingerprint []byte
	CreatedAt   time.Time
}

// RefundPart is what a refund takes from one payment.
type RefundPart struct {
	// Payment is that payment's position.
	Payment int32        `json:"payment"`
	Units   Money        `json:"amount"`
	Status  RefundStatus `json:"status"`
	// Reference is empty until the provider has taken the part on.
	Reference string `json:"reference,omitempty"`
	Failure   string `json:"failure,omitempty"`
}

// RefundShare is a part with the refund that it belongs to.
type RefundShare struct {
	*RefundPart
	refund *Refund
}

// RefundOrderPayload is the answer to refundOrder.
type RefundOrderPayload struct {
	Payload
	Order  *Order
	Refund *Refund
}

// GlobalID implements Node.
func (r *Refund) GlobalID() ID { return KindRefund.ID(r.Row()) }

// Status is FAILED if any part has failed, and otherwise PENDING while any is.
func (r *Refund) Status() RefundStatus {
	status := RefundStatusSucceeded
	for _, part := range r.Parts {
		if part.Status != RefundStatusSucceeded && status != RefundStatusFailed {
			status = part.Status
		}
	}
	return status
}

// FailureReason is that of the first part that failed.
func (r *Refund) FailureReason() *string {
	for _, part := range r.Parts {
		if part.Failure != "" {
			return &part.Failure
		}
	}
	return nil
}

// ID names the part to its provider, who makes one refund for it however often it is asked.
func (s RefundShare) ID() string { return fmt.Sprintf("%s_%d", s.refund.GlobalID(), s.Payment) }

func (s RefundShare) unsent() bool { return s.Status == RefundStatusPending && s.Reference == "" }

func (e *Entries) partsOf(payment *Payment) (shares []RefundShare) {
	for _, refund := range e.Refunds {
		for i := range refund.Parts {
			if refund.Parts[i].Payment == payment.Position {
				shares = append(shares, RefundShare{&refund.Parts[i], refund})
			}
		}
	}
	return shares
}

// Unsent is the refunds of a payment that its provider has not been heard to take on.
func (e *Entries) Unsent(payment *Payment) []RefundShare {
	return slices.DeleteFunc(e.partsOf(payment), func(share RefundShare) bool { return !share.unsent() })
}

// returnDue refunds what the order does not need, as far as the providers of these payments can.
func (b *OrderBook) returnDue(payments ...*Payment) {
	if b.RefundDue == 0 {
		return
	}
	payments = slices.DeleteFunc(inShopCurrency(payments), func(p *Payment) bool { return p.Method == PaymentMethodManual })
	refund := &Refund{Origin: RefundOriginAutomatic, Parts: b.draw(b.RefundDue, 0, payments...)}
	for _, part := range refund.Parts {
		refund.Units += part.Units
	}
	if refund.Units > 0 {
		b.addRefund(refund)
	}
}

func inShopCurrency(payments []*Payment) []*Payment {
	return slices.DeleteFunc(slices.Clone(payments), func(p *Payment) bool { return p.ForeignCurrency != nil })
}

// draw takes up to an amount from payments, the newest first, and has the reconciler send it after a wait.
func (b *OrderBook) draw(amount Money, wait time.Duration, payments ...*Payment) (parts []RefundPart) {
	for _, payment := range slices.Backward(payments) {
		part := RefundPart{Payment: payment.Position, Units: min(amount, payment.refundable()), Status: RefundStatusSucceeded}
		if part.Units == 0 {
			continue
		}
		if payment.Method != PaymentMethodManual {
			part.Status = RefundStatusPending
			b.schedule(payment, wait)
		}
		payment.Refunded += part.Units
		b.Edits.Payments.change(payment)
		parts, amount = append(parts, part), amount-part.Units
	}
	return parts
}

// credit gives up as much of a paid order's total as a refund returns beyond what was due anyway.
func (b *OrderBook) credit(refunded Money) {
	if !b.can(actionPay) {
		b.Credited += min(max(refunded-b.RefundDue, 0), b.owed())
	}
}

func (b *OrderBook) addRefund(refund *Refund) {
	refund.Entry, refund.CreatedAt = b.nextEntry(len(b.Refunds)), b.now
	b.Refunds, b.Edits.Refunds.Added = append(b.Refunds, refund), append(b.Edits.Refunds.Added, refund)
	b.note(refundChanges[refund.Status()], refund)
}

var refundChanges = map[RefundStatus]OrderChangeKind{
	RefundStatusPending:   OrderChangeKindRefundPending,
	RefundStatusSucceeded: OrderChangeKindRefunded,
	RefundStatusFailed:    OrderChangeKindRefundFailed,
}

// RefundReport is what a provider says of a refund. Reports come late, out of order and more than once.
type RefundReport struct {
	// ID is a RefundShare's, or empty for a refund made in the dashboard. Reference is empty in a refusal.
	ID, Reference string
	Status        RefundStatus
	Units         Money
	Failure       string
}

// refundProgress ranks the statuses, so that of two reports in any order the later one is believed.
var refundProgress = []RefundStatus{RefundStatusPending, RefundStatusSucceeded, RefundStatusFailed}

// ReportRefund books what is new in a report.
func (b *OrderBook) ReportRefund(payment *Payment, report RefundReport) {
	for _, share := range b.partsOf(payment) {
		if report.Reference != "" && share.Reference == report.Reference || share.unsent() && share.ID() == report.ID {
			b.advance(payment, share, report)
			return
		}
	}
	if report.Reference == "" {
		return
	}
	if report.Status != RefundStatusFailed {
		if payment.State != PaymentStateSucceeded || payment.Refunded+report.Units > payment.Units {
			// The provider knows something that the book does not, such as that another refund failed.
			b.schedule(payment, FirstCheckAfter)
			return
		}
		if report.Status == RefundStatusPending {
			b.schedule(payment, FirstCheckAfter)
		}
		payment.Refunded += report.Units
		b.Edits.Payments.change(payment)
		b.credit(Sum{report.Units, payment.ForeignCurrency}.Amount())
	}
	b.addRefund(&Refund{Origin: RefundOriginProvider, Sum: Sum{report.Units, payment.ForeignCurrency}, Parts: []RefundPart{
		{Payment: payment.Position, Units: report.Units, Status: report.Status, Reference: report.Reference, Failure: report.Failure},
	}})
}

func (b *OrderBook) advance(payment *Payment, share RefundShare, report RefundReport) {
	if share.Reference != report.Reference {
		share.Reference = report.Reference
		b.Edits.Refunds.change(share.refund)
	}
	if slices.Index(refundProgress, report.Status) <= slices.Index(refundProgress, share.Status) {
		return
	}
	share.Status, share.Failure = report.Status, report.Failure
	b.Edits.Refunds.change(share.refund)
	if report.Status == RefundStatusFailed {
		payment.Refunded -= share.Units
		b.Edits.Payments.change(payment)
	}
	if share.refund.Status() == report.Status {
		b.note(refundChanges[report.Status], share.refund)
	}
}
