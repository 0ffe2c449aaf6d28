package workers

func (c *crew) addEventWork() {}
