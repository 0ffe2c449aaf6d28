package workers

func (c *crew) addAccountWork() {}
