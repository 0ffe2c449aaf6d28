package workers

import "oncecart/repo"

func (c *crew) addEventWork() {
	c.loop(c.shop.Relay.Run)
	c.sweep("archive idempotency records", repo.HousekeepingEvery, c.shop.ArchiveRecords)
	c.sweep("prune events", repo.HousekeepingEvery, c.shop.PruneEvents)
	c.sweep("prune webhook deliveries", repo.HousekeepingEvery, c.shop.PruneDeliveries)
}
