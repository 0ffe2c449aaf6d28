package models

import (
	"encoding/binary"
	"encoding/json"
	"time"

	"github.com/google/uuid"
)

// CloudEventMediaType is the content type of CloudEvent.JSON.
const CloudEventMediaType = "application/cloudevents+json"

// StoredEvent is an Event as it was committed.
type StoredEvent struct {
	ID        int64
	CreatedAt time.Time
	Sequence  int64
	Type      string
	Subject   ID
	Data      json.RawMessage `bun:"type:json"`
}

// CloudEvent is an event as other systems get it, in the JSON format of CloudEvents 1.0.
type CloudEvent struct {
	SpecVersion string    `json:"specversion"`
	ID          string    `json:"id"`
	Source      string    `json:"source"`
	Type        string    `json:"type"`
	Subject     ID        `json:"subject"`
	Time        time.Time `json:"time"`
	// SubjectSequence is not called "sequence", since that extension counts a whole source's events.
	SubjectSequence int64           `json:"subjectsequence"`
	DataContentType string          `json:"datacontenttype"`
	Data            json.RawMessage `json:"data"`
}

// CloudEvent gives the same event each time. Its id takes in the time as well as the row, so that a
// database restored from a backup, which draws some rows' ids again, does not pass new events off as repeats.
func (e *StoredEvent) CloudEvent(shop uuid.UUID) CloudEvent {
	name := binary.BigEndian.AppendUint64(make([]byte, 0, 16), uint64(e.ID))
	name = binary.BigEndian.AppendUint64(name, uint64(e.CreatedAt.UnixMicro()))
	return CloudEvent{
		SpecVersion: "1.0", ID: uuid.NewSHA1(shop, name).String(), Source: shop.URN(), Type: e.Type, Subject: e.Subject,
		Time: e.CreatedAt.UTC(), SubjectSequence: e.Sequence, DataContentType: "application/json", Data: e.Data,
	}
}

// JSON is the body of a webhook request or a NATS message.
func (e CloudEvent) JSON() []byte {
	text, err := json.Marshal(e)
	if err != nil {
		panic(err) // the data comes from a json column
	}
	return text
}
