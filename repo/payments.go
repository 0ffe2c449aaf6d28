package repo

import (
	"time"

	"oncecart/models"
)

// PaymentSettings are the choices about taking money.
type PaymentSettings struct {
	PaymentWindow time.Duration `env:"ONCECART_PAYMENT_WINDOW" default:"30m" help:"How long an order waits for its money."`
}

// payments is the part of a Shop that takes money.
type payments struct{ paymentTerms models.PaymentTerms }

func (s *Shop) openPayments() error {
	s.paymentTerms.Window = s.settings.Payments.PaymentWindow
	return nil
}
