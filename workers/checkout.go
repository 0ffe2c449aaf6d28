package workers

func (c *crew) addCheckoutWork() {}
