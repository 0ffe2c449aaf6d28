package resolvers

import "oncecart/models"

// current is a subscription's state now, or none yet. Its resolver runs again for each later one.
func current[T any](state *T) <-chan *T {
	states := make(chan *T, 1)
	if state != nil {
		states <- state
	}
	close(states)
	return states
}

// found ends a subscription to something that the caller cannot see.
func found[T any](object *T, what string, err error) error {
	if object == nil && err == nil {
		return models.NotFound(what)
	}
	return err
}
