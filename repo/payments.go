package repo

import (
	"context"
	"errors"
	"strings"
	"time"

	"oncecart/internal/mutation"
	"oncecart/internal/payment"
	"oncecart/internal/stripe"
	"oncecart/models"
)

// PaymentSettings are the choices about taking money.
type PaymentSettings struct {
	PaymentWindow time.Duration `env:"ONCECART_PAYMENT_WINDOW" default:"30m" help:"How long an order waits for its money."`

	StripeSecretKey     string `env:"ONCECART_STRIPE_SECRET_KEY" placeholder:"KEY" help:"Offers payment through Stripe. A secret or restricted key."`
	StripeWebhookSecret string `env:"ONCECART_STRIPE_WEBHOOK_SECRET" placeholder:"SECRET" help:"The signing secret of Stripe's endpoint for /webhooks/stripe."`
	StripeURL           string `env:"ONCECART_STRIPE_URL" placeholder:"URL" help:"Where Stripe's API is, for tests against a stand-in."`

	ManualInstructions string        `name:"manual-payment-instructions" env:"ONCECART_MANUAL_PAYMENT_INSTRUCTIONS" placeholder:"TEXT" help:"Offers buyers MANUAL payment, and tells them how to pay."`
	ManualWindow       time.Duration `name:"manual-payment-window" env:"ONCECART_MANUAL_PAYMENT_WINDOW" default:"168h" help:"How long an order waits for a MANUAL payment."`

	TestPayments bool `env:"ONCECART_TEST_PAYMENTS" help:"Offers TEST payments, with which anyone can pay an order with no money."`
}

// Validate is called by the command line's parser.
func (p PaymentSettings) Validate() error {
	if p.PaymentWindow <= 0 || p.ManualWindow <= 0 {
		return errors.New("ONCECART_PAYMENT_WINDOW and ONCECART_MANUAL_PAYMENT_WINDOW must be more than 0")
	}
	return nil
}

// payments is the part of a Shop that takes money.
type payments struct {
	RecordPayment *mutation.Batcher[models.RecordPaymentInput]

	paymentTerms models.PaymentTerms
	providers    map[models.PaymentMethod]payment.Provider
	stripe       *stripe.Client
}

func (s *Shop) openPayments() (err error) {
	settings := s.settings.Payments
	s.RecordPayment = mutation.NewBatcher(s.Runner, s.newTill)
	s.paymentTerms.Window, s.providers = settings.PaymentWindow, map[models.PaymentMethod]payment.Provider{}

	if settings.StripeSecretKey != "" || settings.StripeWebhookSecret != "" {
		s.stripe, err = stripe.New(stripe.Config{
			APIKey: settings.StripeSecretKey, WebhookSecret: settings.StripeWebhookSecret, BaseURL: settings.StripeURL, ShopID: s.id,
		})
		if err != nil {
			return errors.Join(err, errors.New("check ONCECART_STRIPE_SECRET_KEY and ONCECART_STRIPE_WEBHOOK_SECRET"))
		}
		s.providers[models.PaymentMethodStripe] = s.stripe
		s.offer(models.PaymentMethodStripe, settings.PaymentWindow)
	}
	if settings.TestPayments || s.settings.Demo {
		if strings.Contains(settings.StripeSecretKey, "_live_") {
			return errors.New("test payments would let anyone have orders for nothing, so --demo and ONCECART_TEST_PAYMENTS cannot go with a live Stripe key")
		}
		s.providers[models.PaymentMethodTest] = payment.Pretend{}
		s.offer(models.PaymentMethodTest, settings.PaymentWindow)
	}
	if settings.ManualInstructions != "" {
		s.offer(models.PaymentMethodManual, settings.ManualWindow)
	}
	return nil
}

func (s *Shop) offer(method models.PaymentMethod, window time.Duration) {
	s.paymentTerms.Offers = append(s.paymentTerms.Offers, models.PaymentOffer{Method: method, Window: window})
}

// StrayPayments is a page of the money that belongs to no order, newest first.
func (s *Shop) StrayPayments(ctx context.Context, page models.Page) (*models.StrayPaymentConnection, error) {
	strays, err := all[models.StrayPayment](ctx, newestFirst(s.db.NewSelect(), page))
	return models.NewConnection(page, strays, func(p *models.StrayPayment) models.Cursor { return models.Cursor{ID: p.ID} }), err
}
