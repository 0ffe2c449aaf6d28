package repo

import (
	"errors"
	"sync/atomic"

	"github.com/bsm/redislock"

	"oncecart/internal/adaptive"
	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

// CheckoutSettings are the choices about orders.
type CheckoutSettings struct {
	SpendPerPoint        uint32 `env:"ONCECART_SPEND_PER_POINT" default:"100" help:"The minor units, such as cents, of paid goods that earn one point. 0 earns none."`
	RequireVerifiedEmail bool   `env:"ONCECART_REQUIRE_VERIFIED_EMAIL" help:"Keep coupons and flash sales for accounts whose email is verified."`
	MaxUnpaidOrders      uint32 `env:"ONCECART_MAX_UNPAID_ORDERS" default:"25" help:"The most unpaid orders that one buyer can have. 0 is no limit."`
	MaxUnpaidUnits       uint32 `env:"ONCECART_MAX_UNPAID_UNITS" default:"2000" help:"The most units of tracked stock in one buyer's unpaid orders. 0 is no limit."`
	MaxQueuedOrders      uint32 `env:"ONCECART_MAX_QUEUED_ORDERS" default:"200000" help:"Past this many waiting requests, placeOrderAsync is BUSY."`
}

// selling is the part of a Shop that prices and takes orders.
type selling struct {
	marketRules   models.MarketRules
	contention    adaptive.Tracker
	checkouts     *mutation.Batcher[models.PlaceOrderInput]
	enqueuings    *mutation.Batcher[models.PlaceOrderInput]
	claimings     *mutation.Batcher[models.ClaimCouponInput]
	cartCreations *mutation.Batcher[models.CreateCartInput]
	cartAdditions *mutation.Batcher[models.AddCartLinesInput]
	cartUpdates   *mutation.Batcher[models.UpdateCartLinesInput]
	cartDetails   *mutation.Batcher[models.UpdateCartInput]
	cartCoupons   *mutation.Batcher[models.SetCartCouponInput]
	claimLocks    *redislock.Client
	pricedCarts   *db.Gatherer[int64, *models.Cart]
	counted       countedUses
	// brisk is whether the last batch of orders was a briskBatch.
	brisk atomic.Bool
	// queueLength is the length of the order queue when it was last counted, and what this server has added since.
	queueLength atomic.Int64
	// lastRush is when this server last accepted a large batch, in nanoseconds.
	lastRush  atomic.Int64
	queueGrew chan struct{}
}

func (s *Shop) openSelling() error {
	settings := s.settings.Checkout
	if settings.RequireVerifiedEmail && s.mailer == nil {
		return errors.New("ONCECART_REQUIRE_VERIFIED_EMAIL needs a way to send mail, or nobody could verify theirs")
	}
	s.marketRules = models.MarketRules{
		Currency: s.Currency, SpendPerPoint: models.Money(settings.SpendPerPoint), VerifiedEmail: settings.RequireVerifiedEmail,
	}
	if s.Limiter.On() {
		s.marketRules.MaxUnpaid = models.Unpaid{Orders: int64(settings.MaxUnpaidOrders), Units: int64(settings.MaxUnpaidUnits)}
	}
	s.checkouts = mutation.NewBatcher(s.Runner, func() mutation.Batch[models.PlaceOrderInput] { return &checkout{shop: s} })
	s.enqueuings = mutation.NewBatcher(s.Runner, func() mutation.Batch[models.PlaceOrderInput] { return &enqueuing{shop: s} })
	s.claimings = mutation.NewBatcher(s.Runner, func() mutation.Batch[models.ClaimCouponInput] { return &claiming{shop: s} })
	s.cartCreations, s.cartAdditions, s.cartUpdates = newCartBatcher(s, firstLines), newCartBatcher(s, addedLines), newCartBatcher(s, updatedLines)
	s.cartDetails, s.cartCoupons = newCartBatcher(s, updatedDetails), newCartBatcher(s, chosenCoupon)
	s.claimLocks, s.pricedCarts = redislock.New(s.redis), db.NewGatherer(s.fetchCarts)
	s.counted, s.queueGrew = newCountedUses(), make(chan struct{}, 1)
	return nil
}
