package models

import (
	"fmt"
	"strings"
)

// OrderMailQueue is apart from other jobs, so that a rush of orders delays no password reset.
const OrderMailQueue = "order_mails"

// The events that a buyer is told of.
const (
	mailPlaced    = "order.placed"
	mailPaid      = "order.paid"
	mailFulfilled = "order.fulfilled"
)

// MailedEvents are the types of the events that can lead to an OrderMailJob.
var MailedEvents = []string{mailPlaced, mailPaid, mailFulfilled}

// OrderMailJob tells a buyer of one event. It holds no address: that is read when the mail is sent.
type OrderMailJob struct {
	EventID   string `json:"eventId" river:"unique"`
	EventType string `json:"eventType"`
	OrderID   int64  `json:"orderId"`
	// Data is the part of the event's that a mail needs.
	Data struct {
		Fulfillment *fulfillmentEvent `json:"fulfillment,omitempty"`
	} `json:"data"`
}

// Kind names the job.
func (OrderMailJob) Kind() string { return "order_mail" }

// WantedFor reports whether the order's buyer should get this mail. One who pays online hears nothing
// until they have, so an abandoned checkout is never confirmed.
func (j OrderMailJob) WantedFor(order *Order) bool {
	if order == nil || order.Email == "" { // erased
		return false
	}
	return j.EventType != mailPlaced ||
		order.Status == OrderStatusAwaitingPayment && Or(order.PaymentMethod, PaymentMethodManual) == PaymentMethodManual
}

// Letter words the mail. Until an order is paid it quotes nothing that the buyer typed, so that
// nobody can write to a stranger by placing one.
func (j OrderMailJob) Letter(order *Order, currency Currency) (subject, text string) {
	switch j.EventType {
	case mailPlaced:
		text = "Thank you for your order. We will confirm it when your payment arrives.\n"
		if order.ExpiresAt != nil {
			text += "Please pay by " + order.ExpiresAt.UTC().Format("2 January 2006, 15:04 MST") + ".\n"
		}
		return "We have your order " + order.Number(), text + order.receipt(currency)
	case mailPaid:
		return "Order " + order.Number() + " is confirmed",
			"Thank you. Your order is paid.\n" + order.receipt(currency) + order.destination()
	default:
		return "Order " + order.Number() + " is on its way", order.parcel(j.Data.Fulfillment) + order.destination()
	}
}

func (o *Order) receipt(currency Currency) string {
	text := []string{""}
	add := func(name string, amount Money) {
		text = append(text, fmt.Sprintf("%s: %s %s", name, currency.Format(amount), currency.Code))
	}
	for _, line := range o.Lines {
		add(fmt.Sprintf("%d x %s", line.Quantity, line.Title), line.UnitPrice*Money(line.Quantity))
	}
	text = append(text, "")
	if o.Discount > 0 {
		add("Discount", -o.Discount)
	}
	if o.Shipping > 0 {
		add("Shipping", o.Shipping)
	}
	if o.Tax > 0 && !o.TaxIncluded {
		add("Tax", o.Tax)
	}
	add("Total", o.Total)
	if o.Tax > 0 && o.TaxIncluded {
		add("Of which tax", o.Tax)
	}
	return strings.Join(text, "\n") + "\n"
}

func (o *Order) destination() string {
	a := o.ShippingAddress
	if a == nil {
		return ""
	}
	text := "\nShipping to:\n"
	town := a.City + " " + Or(a.Region, "") + " " + Or(a.PostalCode, "")
	for _, line := range []string{a.Name, a.Line1, Or(a.Line2, ""), town, a.CountryCode} {
		if words := strings.Fields(line); len(words) > 0 {
			text += strings.Join(words, " ") + "\n"
		}
	}
	return text
}

func (o *Order) parcel(sent *fulfillmentEvent) string {
	titles := map[ID]string{}
	for _, line := range o.Lines {
		titles[KindVariant.ID(line.VariantID)] = line.Title
	}
	text := "We have sent:\n\n"
	for _, line := range sent.Lines {
		text += fmt.Sprintf("%d x %s\n", line.Quantity, titles[line.VariantID])
	}
	tracking := labelled("Carrier", sent.Carrier) + labelled("Tracking number", sent.TrackingNumber) + labelled("Follow it at", sent.TrackingURL)
	if tracking != "" {
		text += "\n" + tracking
	}
	return text
}

func labelled(label string, value *string) string {
	if Or(value, "") == "" {
		return ""
	}
	return label + ": " + *value + "\n"
}
