package repo

// catalogue is the part of a Shop that serves the catalogue.
type catalogue struct{}

func (s *Shop) openCatalogue() error { return nil }
