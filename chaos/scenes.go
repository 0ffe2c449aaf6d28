package main

import (
	"context"
	"math/rand/v2"
	"time"
)

// A scene is a few writes that belong together. It must draw nothing from its generator in another goroutine.
type scene struct {
	// weight is high for the scenes whose writes are all batched, as most of a shop's are.
	weight       int
	needsAccount bool
	play         func(*shopper, context.Context, *rand.Rand)
}

var scenes = []scene{
	{1100, false, (*shopper).buyAndPay},
	{250, false, (*shopper).queueOrder},
	{30, false, (*shopper).abandonOrder},
	{5, false, (*shopper).payAndCancel},
	{5, false, (*shopper).refundOrFulfil},
	{4, false, (*shopper).payByCard},
	{4, false, (*shopper).fillCart},
	{3, false, (*shopper).editRemark},
	{10, false, (*shopper).contestStock},
	{200, true, (*shopper).rushSale},
	{30, true, (*shopper).claimCoupon},
	{8, true, (*shopper).spendPoints},
}

func (c *shopper) anyVariant(random *rand.Rand) string {
	return c.plentiful[random.IntN(len(c.plentiful))]
}

func (c *shopper) anyOrder(random *rand.Rand) write {
	return c.order(c.anyVariant(random), 1+random.Int64N(3))
}

// paidOrder is not ok if either step failed.
func (c *shopper) paidOrder(ctx context.Context, order write) (placed answer, ok bool) {
	placed = c.do(ctx, order)
	return placed, placed.ok() && c.do(ctx, recordPayment(placed)).ok()
}

func (c *shopper) buyAndPay(ctx context.Context, random *rand.Rand) {
	c.paidOrder(ctx, c.anyOrder(random))
}

func (c *shopper) queueOrder(ctx context.Context, random *rand.Rand) {
	c.enqueue(ctx, c.anyOrder(random), false)
}

// abandonOrder leaves an order to expire.
func (c *shopper) abandonOrder(ctx context.Context, random *rand.Rand) {
	c.do(ctx, c.anyOrder(random).with("paymentMethod", "STRIPE"))
}

// payAndCancel has the money arrive while both the buyer and staff cancel.
func (c *shopper) payAndCancel(ctx context.Context, random *rand.Rand) {
	if placed := c.do(ctx, c.anyOrder(random)); placed.ok() {
		c.race(ctx, recordPayment(placed),
			ofOrder("cancelOrder", placed).or("INVALID_STATE"), ofOrder("cancelOrder", placed).asStaff().or("INVALID_STATE"))
	}
}

// refundOrFulfil races two refunds of which only one fits, or the sending of a unit with its refund.
func (c *shopper) refundOrFulfil(ctx context.Context, random *rand.Rand) {
	placed, paid := c.paidOrder(ctx, c.anyOrder(random))
	if !paid {
		return
	}
	if most := totalOf(placed) * 2 / 3; random.IntN(2) == 0 {
		c.race(ctx, refund(placed, most), refund(placed, most))
		return
	}
	unit := []object{{"orderLineId": placed.text("order.lines.0.id"), "quantity": 1}}
	c.race(ctx, ofOrder("fulfillOrder", placed).asStaff().or("INVALID_STATE"),
		ofOrder("refundOrder", placed).asStaff().with("lines", unit).with("restock", true))
}

// payByCard goes through Stripe. Some buyers give up, some pay as the order expires, and some webhooks are lost or doubled.
func (c *shopper) payByCard(ctx context.Context, random *rand.Rand) {
	placed := c.do(ctx, c.anyOrder(random).with("paymentMethod", "STRIPE"))
	if !placed.ok() {
		return
	}
	secret := c.do(ctx, ofOrder("startPayment", placed).or("INVALID_STATE")).text("clientSecret")
	if secret == "" || random.IntN(10) == 0 {
		return
	}
	if random.IntN(10) == 0 {
		pause(ctx, paymentWindow+time.Duration(random.Int64N(int64(time.Second))))
	}
	news, paid := c.stripe.TryPay(secret)
	if !paid {
		return
	}
	header, body := news.Signed()
	for range []int{0, 1, 1, 1, 2}[random.IntN(5)] {
		c.insist(ctx, nil, "/webhooks/stripe", header, body, func([]byte) string { return "" })
	}
	if random.IntN(2) == 0 {
		c.do(ctx, refund(placed, totalOf(placed)/2))
	}
}

// fillCart edits a cart from two tabs, and then orders it from both.
func (c *shopper) fillCart(ctx context.Context, random *rand.Rand) {
	edit := func(mutation string, quantity int64) write {
		return write{mutation: mutation, input: object{"lines": lines(c.anyVariant(random), quantity)}, subject: "cart", amount: quantity}
	}
	created := c.do(ctx, edit("createCart", 1))
	if !created.ok() {
		return
	}
	cart := created.text("cart.id")
	c.race(ctx, edit("addCartLines", 2).with("cartId", cart), edit("addCartLines", 4).with("cartId", cart))
	order := func() write { return c.checkout(1+2+4, object{"cartId": cart}).or("CART_ALREADY_ORDERED") }
	c.race(ctx, order(), order())
}

func (c *shopper) rushSale(ctx context.Context, random *rand.Rand) {
	c.do(ctx, c.order(c.hot, 1+random.Int64N(2)).or("OUT_OF_STOCK"))
}

// claimCoupon asks twice at once for the coupon that everyone wants just now, and tries to use it twice.
func (c *shopper) claimCoupon(ctx context.Context, random *rand.Rand) {
	code := couponCode(min(c.history.length(), c.operations))
	claim := func() write {
		return write{mutation: "claimCoupon", input: object{"code": code}, subject: "issuedCoupon"}.or("COUPON_EXHAUSTED", "COUPON_LIMIT_REACHED")
	}
	if claims := c.race(ctx, claim(), claim()); claims[0].ok() || claims[1].ok() {
		use := c.anyOrder(random).or("COUPON_NOT_APPLICABLE", "COUPON_EXHAUSTED", "COUPON_LIMIT_REACHED")
		c.race(ctx, use.with("couponCode", code), use.with("couponCode", code))
	}
}

// spendPoints races an adjustment with two orders that may each want most of the balance.
func (c *shopper) spendPoints(ctx context.Context, random *rand.Rand) {
	delta := []int64{500, -500, -2000}[random.IntN(3)]
	adjust := write{mutation: "adjustPoints", input: object{"customerId": c.customerID, "delta": delta}, subject: "customer", amount: delta}
	spend := func() write { return c.anyOrder(random).with("pointsToSpend", 600).or("INSUFFICIENT_POINTS") }
	c.race(ctx, adjust.asStaff().or("INSUFFICIENT_POINTS"), spend(), spend())
}
