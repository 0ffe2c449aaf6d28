package models

import (
	"net/url"
	"time"
)

// KindFulfillment is the kind of a fulfillment's id.
const KindFulfillment Kind = "fulfillment"

const maxTrackingURL = 2048

// Fulfillment is one parcel, or one delivery of goods that need none.
type Fulfillment struct {
	Entry
	Lines                   []OrderLineQuantity `bun:"type:jsonb"`
	Carrier, TrackingNumber *string
	TrackingURL             *string
	Key                     string
	Fingerprint             []byte
	CreatedAt               time.Time
}

// FulfillOrderPayload is the answer to fulfillOrder.
type FulfillOrderPayload struct {
	Payload
	Order       *Order
	Fulfillment *Fulfillment
}

// GlobalID implements Node.
func (f *Fulfillment) GlobalID() ID { return KindFulfillment.ID(f.Row()) }

// FulfillmentStatus sums up the lines.
func (o *Order) FulfillmentStatus() FulfillmentStatus {
	var sent, toSend bool
	for _, line := range o.Lines {
		sent, toSend = sent || line.FulfilledQuantity > 0, toSend || line.UnfulfilledQuantity() > 0
	}
	switch {
	case !sent:
		return FulfillmentStatusUnfulfilled
	case toSend:
		return FulfillmentStatusPartiallyFulfilled
	default:
		return FulfillmentStatusFulfilled
	}
}

// Check implements Input.
func (in FulfillOrderInput) Check(c Checker) {
	c.lineQuantities(in.Lines)
	c.Name("carrier", in.Carrier)
	c.Name("trackingNumber", in.TrackingNumber)
	c.Text("trackingUrl", in.TrackingURL, maxTrackingURL)
	if in.TrackingURL != nil {
		if link, err := url.Parse(*in.TrackingURL); err != nil || link.Host == "" || link.Scheme != "https" && link.Scheme != "http" {
			c.Fail("trackingUrl", "must be an http or https address")
		}
	}
}

// Fulfill records that units have been sent, and returns the fulfillment's position.
func (b *OrderBook) Fulfill(call Call, in FulfillOrderInput) (int32, error) {
	if !b.can(actionFulfill) {
		return 0, b.cannot(actionFulfill)
	}
	if len(b.Fulfillments) >= maxEntries {
		return 0, tooMany("fulfillments", maxEntries)
	}
	picks, err := b.pick(in.Lines, (*OrderLine).UnfulfilledQuantity, ErrorCodeInvalidState, "send")
	if err != nil {
		return 0, err
	}
	for _, line := range b.Lines {
		if in.Lines == nil && line.UnfulfilledQuantity() > 0 {
			picks = append(picks, pick{line, line.UnfulfilledQuantity()})
		}
	}
	if len(picks) == 0 {
		return 0, Refuse(ErrorCodeInvalidState, "Every unit has been refunded, so none is left to send.").At("orderId")
	}
	for _, pick := range picks {
		pick.line.FulfilledQuantity += pick.quantity
	}
	fulfillment := &Fulfillment{
		Entry: b.nextEntry(len(b.Fulfillments)), Lines: b.took(picks), Key: call.Key, Fingerprint: call.Fingerprint, CreatedAt: b.now,
		Carrier: in.Carrier, TrackingNumber: in.TrackingNumber, TrackingURL: in.TrackingURL,
	}
	b.Fulfillments, b.Edits.Fulfillments = append(b.Fulfillments, fulfillment), append(b.Edits.Fulfillments, fulfillment)
	b.note(OrderChangeKindFulfilled, fulfillment)
	return fulfillment.Position, nil
}
