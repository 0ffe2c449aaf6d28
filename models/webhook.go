package models

import (
	"crypto/rand"
	"encoding/base64"
	"net/url"
	"time"
)

// The kinds of the ids of webhooks and their deliveries.
const (
	KindWebhook         Kind = "webhook"
	KindWebhookDelivery Kind = "delivery"
)

const (
	// SecretOverlap is how long a replaced secret goes on signing, for the receiver to change over.
	SecretOverlap = 24 * time.Hour

	maxWebhookURL         = 2000
	maxWebhookDescription = 1000
	maxEventTypes         = 100
	maxLoggedAttempts     = 20
)

// Webhook is a URL to which events are posted.
type Webhook struct {
	ID             int64 `bun:",pk,autoincrement"`
	URL            string
	Description    string
	EventTypes     []string `bun:",array"`
	Secret         string
	OldSecret      *string
	OldSecretUntil *time.Time
	EnabledAt      *time.Time
	CreatedAt      time.Time
}

// WebhookDelivery is one event on its way to one webhook.
type WebhookDelivery struct {
	ID        int64 `bun:",pk,autoincrement"`
	WebhookID int64
	Event     StoredEvent `bun:"embed:event_"`
	Status    WebhookDeliveryStatus
	// Failures counts those since the delivery was last asked for: it is the place in the schedule of retries.
	Failures      int32
	NextAttemptAt *time.Time
	Attempts      []WebhookAttempt `bun:"type:jsonb"`
	CreatedAt     time.Time
}

// WebhookAttempt is one request and what came of it.
type WebhookAttempt struct {
	At             time.Time `json:"at"`
	DurationMs     int32     `json:"durationMs"`
	ResponseStatus *int32    `json:"responseStatus,omitempty"`
	Error          *string   `json:"error,omitempty"`
}

// The API's containers of webhooks and deliveries.
type (
	WebhookConnection         = Connection[Webhook]
	WebhookEdge               = Edge[Webhook]
	WebhookDeliveryConnection = Connection[WebhookDelivery]
	WebhookDeliveryEdge       = Edge[WebhookDelivery]
	WebhookPayload            struct {
		Payload
		Webhook *Webhook
	}
	DeleteWebhookPayload struct {
		Payload
		DeletedWebhookID *ID
	}
	WebhookDeliveryPayload struct {
		Payload
		Delivery *WebhookDelivery
	}
)

// GlobalID implements Node.
func (w *Webhook) GlobalID() ID { return KindWebhook.ID(w.ID) }

// Enabled reports whether events are sent.
func (w *Webhook) Enabled() bool { return w.EnabledAt != nil }

// Secrets are those that sign a request.
func (w *Webhook) Secrets(now time.Time) []string {
	if w.OldSecret != nil && now.Before(*w.OldSecretUntil) {
		return []string{w.Secret, *w.OldSecret}
	}
	return []string{w.Secret}
}

// NewWebhookSecret is in the form that Standard Webhooks libraries take.
func NewWebhookSecret() string {
	key := make([]byte, 32)
	rand.Read(key)
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}

// GlobalID implements Node.
func (d *WebhookDelivery) GlobalID() ID { return KindWebhookDelivery.ID(d.ID) }

// EventType is the type of the event that it carries.
func (d *WebhookDelivery) EventType() string { return d.Event.Type }

// Note logs an attempt. If the delivery is still PENDING after it, it returns the wait for the next.
func (d *WebhookDelivery) Note(attempt WebhookAttempt, retries []time.Duration) (wait time.Duration) {
	d.Attempts = append(d.Attempts[max(0, len(d.Attempts)-maxLoggedAttempts+1):], attempt)
	if attempt.Error == nil {
		d.Status = WebhookDeliveryStatusSucceeded
		return 0
	}
	if d.Failures++; int(d.Failures) > len(retries) {
		d.Status = WebhookDeliveryStatusFailed
		return 0
	}
	return retries[d.Failures-1]
}

// Check implements Input.
func (in CreateWebhookInput) Check(c Checker) {
	checkWebhook(c, &in.URL, in.Description, in.EventTypes)
}

// Check implements Input.
func (in UpdateWebhookInput) Check(c Checker) { checkWebhook(c, in.URL, in.Description, in.EventTypes) }

// Check implements Input.
func (DeleteWebhookInput) Check(Checker) {}

// Check implements Input.
func (RedeliverWebhookInput) Check(Checker) {}

func checkWebhook(c Checker, address, description *string, eventTypes []string) {
	if address != nil {
		if parsed, err := url.Parse(*address); err != nil || parsed.Hostname() == "" || parsed.Scheme != "https" && parsed.Scheme != "http" {
			c.Fail("url", "must be an absolute https or http URL")
		}
	}
	c.Text("url", address, maxWebhookURL)
	c.Text("description", description, maxWebhookDescription)
	if c.Count("eventTypes", len(eventTypes), 0, maxEventTypes) {
		for _, filter := range eventTypes {
			if !matchesAnEventType(filter) {
				c.Fail("eventTypes", "must be types such as order.paid or groups such as order.*, and %.60q is neither", filter)
				break
			}
		}
	}
}
