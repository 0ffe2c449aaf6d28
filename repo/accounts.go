package repo

// AccountSettings are the choices about accounts and mail.
type AccountSettings struct{}

// accounts is the part of a Shop that keeps accounts.
type accounts struct{}

func (s *Shop) openAccounts() error { return nil }
