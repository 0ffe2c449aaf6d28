package resolvers

func (r *Resolver) addEventNodes() {}
