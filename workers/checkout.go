package workers

import "oncecart/repo"

func (c *crew) addCheckoutWork() {
	c.loop(c.shop.SettleQueue)
	c.sweep("carts", repo.HousekeepingEvery, c.shop.SweepCarts)
}
