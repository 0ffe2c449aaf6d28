package workers

import (
	"context"
	"time"

	"github.com/riverqueue/river"

	"oncecart/models"
)

func (c *crew) addAccountWork() {
	work(c, func(ctx context.Context, job *river.Job[models.AccountMailJob]) error {
		return c.shop.SendAccountMail(ctx, job.Args.MailID)
	})
	c.sweep("account mails", time.Minute, c.shop.QueueForgottenMails)
	c.sweep("sessions", 15*time.Minute, c.shop.SweepSessions)
	c.sweep("mailed tokens", 15*time.Minute, c.shop.SweepMailedTokens)
	c.sweep("guests", 15*time.Minute, c.shop.SweepGuests)
}
