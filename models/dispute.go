package models

import "slices"

// Dispute is a buyer's challenge to a payment, made through their bank.
type Dispute struct {
	Reference string       `json:"reference"`
	State     DisputeState `json:"state"`
	Reason    string       `json:"reason"`
	// Units are of the payment's currency. They leave out the provider's fees, and can be more or less than the payment.
	Units Money `json:"amount"`
	// Money is booked from these two, not from State. Each only ever turns true, so reports in any order can be merged.
	FundsWithdrawn  bool `json:"withdrawn"`
	FundsReinstated bool `json:"reinstated"`
}

// disputeProgress ranks the states, so that of two reports in any order the later one is believed.
var disputeProgress = []DisputeState{DisputeStateInquiry, DisputeStateDropped, DisputeStateOpen, DisputeStateLost, DisputeStateWon}

// chargedBack is what banks have taken of the payment. A dispute can be for more than is left of it.
func (p *Payment) chargedBack() (taken Money) {
	for _, dispute := range p.Disputes {
		if dispute.FundsWithdrawn && !dispute.FundsReinstated {
			taken += dispute.Units
		}
	}
	return min(taken, p.Units-p.Refunded)
}

// ReportDispute books what is new in a provider's report. It leaves the order's status and stock to staff.
func (b *OrderBook) ReportDispute(payment *Payment, report Dispute) {
	if i := slices.IndexFunc(payment.Disputes, func(d Dispute) bool { return d.Reference == report.Reference }); i < 0 {
		payment.Disputes = append(payment.Disputes, report)
	} else {
		known := payment.Disputes[i]
		merged := known
		merged.State = disputeProgress[max(slices.Index(disputeProgress, known.State), slices.Index(disputeProgress, report.State))]
		merged.FundsWithdrawn = known.FundsWithdrawn || report.FundsWithdrawn
		merged.FundsReinstated = known.FundsReinstated || report.FundsReinstated
		if merged == known {
			return
		}
		payment.Disputes[i] = merged
	}
	b.Edits.Payments.change(payment)
	b.note(OrderChangeKindPaymentDisputed, payment)
}
