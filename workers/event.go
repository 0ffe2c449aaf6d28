package workers

import (
	"context"

	"github.com/riverqueue/river"

	"oncecart/models"
	"oncecart/repo"
)

// orderMailers is how many connections one server opens to the mail server for orders.
const orderMailers = 5

func (c *crew) addEventWork() {
	c.loop(c.shop.Relay.Run)
	// Even with no mail server, since River discards an interrupted job of a kind that it does not know.
	work(c, func(ctx context.Context, job *river.Job[models.OrderMailJob]) error {
		return c.shop.SendOrderMail(ctx, job.Args)
	})
	if c.shop.SendsMail() {
		c.config.Queues[models.OrderMailQueue] = river.QueueConfig{MaxWorkers: orderMailers}
	}
	c.sweep("archive idempotency records", repo.HousekeepingEvery, c.shop.ArchiveRecords)
	c.sweep("prune events", repo.HousekeepingEvery, c.shop.PruneEvents)
	c.sweep("prune webhook deliveries", repo.HousekeepingEvery, c.shop.PruneDeliveries)
}
