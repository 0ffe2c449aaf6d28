package workers

import "time"

func (c *crew) addCheckoutWork() {
	c.loop(c.shop.SettleQueue)
	c.sweep("carts", time.Hour, c.shop.SweepCarts)
}
