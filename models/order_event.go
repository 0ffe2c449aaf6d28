package models

import "time"

// OrderChange is an entry in an order's history. Each is also an event.
type OrderChange struct {
	Kind      OrderChangeKind `json:"kind"`
	Status    OrderStatus     `json:"status"`
	SubjectID *ID             `json:"subject,omitempty"`
	CreatedAt time.Time       `json:"at"`
}

// eventTypes names the event of each change after the placing.
var eventTypes = map[OrderChangeKind]string{
	OrderChangeKindPaid:              "order.paid",
	OrderChangeKindCancelled:         "order.cancelled",
	OrderChangeKindExpired:           "order.expired",
	OrderChangeKindFulfilled:         "order.fulfilled",
	OrderChangeKindRefunded:          "order.refunded",
	OrderChangeKindPaymentProcessing: "payment.processing",
	OrderChangeKindPaymentSucceeded:  "payment.succeeded",
	OrderChangeKindPaymentFailed:     "payment.failed",
	OrderChangeKindPaymentCancelled:  "payment.cancelled",
	OrderChangeKindPaymentDisputed:   "payment.disputed",
	OrderChangeKindRefundPending:     "payment.refund_pending",
	OrderChangeKindRefundFailed:      "payment.refund_failed",
}

// History is all that has happened to the order.
func (o *Order) History() []OrderChange {
	return append([]OrderChange{{Kind: OrderChangeKindPlaced, Status: OrderStatusAwaitingPayment, CreatedAt: o.CreatedAt}}, o.Changes...)
}

// orderEvent holds no personal data, so that erasing a customer need not reach the outbox.
type orderEvent struct {
	Number       string           `json:"number"`
	Status       OrderStatus      `json:"status"`
	Total        Decimal          `json:"total"`
	CurrencyCode string           `json:"currencyCode"`
	Lines        []orderEventLine `json:"lines"`

	RefundDue   Decimal           `json:"refundDue,omitempty"`
	Payment     *moneyEvent       `json:"payment,omitempty"`
	Refund      *moneyEvent       `json:"refund,omitempty"`
	Fulfillment *fulfillmentEvent `json:"fulfillment,omitempty"`
}

type orderEventLine struct {
	VariantID ID    `json:"variantId"`
	Quantity  int32 `json:"quantity"`
}

type moneyEvent struct {
	ID           ID      `json:"id"`
	Amount       Decimal `json:"amount"`
	CurrencyCode string  `json:"currencyCode"`
}

type fulfillmentEvent struct {
	ID             ID               `json:"id"`
	Lines          []orderEventLine `json:"lines"`
	Carrier        *string          `json:"carrier,omitempty"`
	TrackingNumber *string          `json:"trackingNumber,omitempty"`
	TrackingURL    *string          `json:"trackingUrl,omitempty"`
}

// Event describes the order at its current EventSequence.
func (o *Order) Event(name string, currency Currency) Event { return o.eventAbout(name, currency, nil) }

// eventAbout is Event with the payment, refund or fulfillment that caused it.
func (o *Order) eventAbout(name string, currency Currency, subject Node) Event {
	data := &orderEvent{Number: o.Number(), Status: o.Status, Total: currency.Format(o.Total), CurrencyCode: currency.Code}
	for _, line := range o.Lines {
		data.Lines = append(data.Lines, orderEventLine{KindVariant.ID(line.VariantID), line.Quantity})
	}
	if o.RefundDue > 0 {
		data.RefundDue = currency.Format(o.RefundDue)
	}
	switch subject := subject.(type) {
	case *Payment:
		data.Payment = subject.event(subject.GlobalID(), currency)
	case *Refund:
		data.Refund = subject.event(subject.GlobalID(), currency)
	case *Fulfillment:
		data.Fulfillment = &fulfillmentEvent{
			ID: subject.GlobalID(), Carrier: subject.Carrier, TrackingNumber: subject.TrackingNumber, TrackingURL: subject.TrackingURL,
		}
		for _, units := range subject.Lines {
			data.Fulfillment.Lines = append(data.Fulfillment.Lines, orderEventLine{KindVariant.ID(o.Line(units.OrderLineID).VariantID), units.Quantity})
		}
	}
	return Event{Type: name, Subject: o.GlobalID(), Sequence: o.EventSequence, Data: data}
}
