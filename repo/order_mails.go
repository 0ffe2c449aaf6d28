package repo

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"

	"github.com/riverqueue/river"

	"oncecart/internal/mail"
	"oncecart/internal/outbox"
	"oncecart/models"
)

// orderMailAttempts span about a day under River's backoff.
const orderMailAttempts = 14

// SendsMail reports whether this server can.
func (s *Shop) SendsMail() bool { return s.mailer != nil }

// queueOrderMails makes a job of each mail, so that one address that fails holds up no other.
func (s *Shop) queueOrderMails(ctx context.Context, batch outbox.Batch) error {
	events, err := batch.Events(ctx, models.MailedEvents...)
	if err != nil || len(events) == 0 {
		return err
	}
	ids := make([]int64, len(events))
	for i, event := range events {
		ids[i] = models.KindOrder.Row(event.Subject)
	}
	orders, err := s.fetchOrders(ctx, ids)
	if err != nil {
		return err
	}
	options := &river.InsertOpts{Queue: models.OrderMailQueue, MaxAttempts: orderMailAttempts, UniqueOpts: river.UniqueOpts{ByArgs: true}}
	var jobs []river.InsertManyParams
	for i, event := range events {
		job := models.OrderMailJob{EventID: s.CloudEvent(&event).ID, EventType: event.Type, OrderID: ids[i]}
		if err := json.Unmarshal(event.Data, &job.Data); err != nil {
			return err
		}
		if job.WantedFor(orders[job.OrderID]) {
			jobs = append(jobs, river.InsertManyParams{Args: job, InsertOpts: options})
		}
	}
	if len(jobs) > 0 {
		_, err = s.Jobs.InsertMany(ctx, jobs)
	}
	return err
}

// SendOrderMail tells a buyer of an event. An error means that it is worth trying again.
func (s *Shop) SendOrderMail(ctx context.Context, job models.OrderMailJob) error {
	order, err := s.Order(ctx, models.Staff, job.OrderID)
	if err != nil || !job.WantedFor(order) {
		return err
	}
	message := mail.Message{To: order.Email, ID: job.EventID}
	message.Subject, message.Text = job.Letter(order, s.Currency)
	if err = s.mailer.Send(ctx, message); errors.Is(err, mail.ErrRejected) {
		slog.WarnContext(ctx, "an order mail cannot be delivered", "order", order.Number(), "error", err)
		return nil
	}
	return err
}
