package repo

// PaymentSettings are the choices about taking money.
type PaymentSettings struct{}

// payments is the part of a Shop that takes money.
type payments struct{}

func (s *Shop) openPayments() error { return nil }
