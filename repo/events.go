package repo

// EventSettings are the choices about delivering events.
type EventSettings struct{}

// events is the part of a Shop that delivers events.
type events struct{}

func (s *Shop) openEvents() error { return nil }
