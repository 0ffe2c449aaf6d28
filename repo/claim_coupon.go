package repo

import (
	"context"
	"strconv"
	"time"

	"oncecart/internal/db"
	"oncecart/internal/lease"
	"oncecart/internal/mutation"
	"oncecart/models"
)

var (
	insertIssued     = db.NewInsert[models.IssuedCoupon]()
	errClaimUnderWay = models.Refuse(models.ErrorCodeBusy, "Another claim of yours is under way. Send the same request again.").RetryAfter(time.Second)
)

// ClaimCoupon issues a coupon under the REDIS_LOCK policy: one customer's claims of one coupon take turns before they
// reach the database, so that they cannot crowd others out of its batches. The counts depend on the database alone.
func (s *Shop) ClaimCoupon(ctx context.Context, origin mutation.Origin, in models.ClaimCouponInput) mutation.Result {
	release := func() {}
	defer func() { release() }()
	origin.Admit = func() (err error) {
		if err := s.limitCodes(ctx, origin.Caller, &in.Code); err != nil {
			return err
		}
		key := s.redis.Key("claim", strconv.FormatInt(origin.Caller.CustomerID, 10), models.CouponCode(in.Code))
		if release, err = lease.Hold(ctx, s.claimLocks, key); err != nil {
			return errClaimUnderWay
		}
		return nil
	}
	return s.claimings.Run(ctx, origin, in)
}

type claimRequest = mutation.Request[models.ClaimCouponInput]

// claiming is one batch of claimCoupon.
type claiming struct {
	shop *Shop
	*market
	accepted []*claimRequest
	ids      []int64
}

func (c *claiming) Load(ctx context.Context, tx *mutation.Tx, requests []*claimRequest) error {
	tx.Under(models.LockPolicyRedisLock)
	purchases := make([]models.Purchase, len(requests))
	for i, request := range requests {
		purchases[i] = models.Purchase{BuyerID: request.CustomerID, CouponCode: models.CouponCode(request.Input.Code)}
	}
	c.market = c.shop.newMarket(tx.Tx, purchases...)
	c.issuing = true
	tx.Lock(customerRefs, c.buyerIDs...)
	c.readBuyers()
	drawIDs(tx.Tx, "issued_coupon_ids", len(requests), &c.ids)
	if err := c.lockCoupons(ctx, tx); err != nil {
		return err
	}
	return c.finishReading(ctx)
}

func (c *claiming) Decide(tx *mutation.Tx, request *claimRequest) mutation.Outcome {
	code := models.CouponCode(request.Input.Code)
	if tx.Held(customerRefs, request.CustomerID) || c.couponHeld(tx, code) {
		return mutation.Outcome{Err: mutation.ErrHeld}
	}
	issued, err := c.Claim(request.CustomerID, code)
	if err != nil {
		return mutation.Outcome{Err: err}
	}
	issued.Key, issued.Fingerprint, c.accepted = request.Key, request.Fingerprint, append(c.accepted, request)
	return mutation.Outcome{Object: issued}
}

func (c *claiming) Save(_ context.Context, tx *mutation.Tx) error {
	if len(c.accepted) == 0 {
		return nil
	}
	issued := make([]*models.IssuedCoupon, len(c.accepted))
	for i, request := range c.accepted {
		issued[i] = request.Object.(*models.IssuedCoupon)
		request.ID, issued[i].ID = c.ids[i], c.ids[i]
		tx.Emit(issued[i].Event())
	}
	insertIssued.Queue(tx.Tx, issued...)
	c.saveChanges(tx)
	return nil
}
