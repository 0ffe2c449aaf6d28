package main

import (
	"context"
	"fmt"
	"math/rand/v2"
)

// A shopper contests its own variant and orders, from several servers at once. That makes every round a race, and keeps
// each history narrow enough for porcupine, whose work grows exponentially with the operations that overlap.

const (
	scarceStock  = 4
	remarkRounds = 2
)

// scarceVariant is always about to sell out.
type scarceVariant struct {
	timeline
	// lastSeen is its stock at the last read.
	lastSeen int64
}

func (c *shopper) readStock(ctx context.Context) {
	c.scarce.watch(func() step {
		c.scarce.lastSeen = c.look(ctx, c.scarce.id, "... on Variant { stock }").Get("stock").Int()
		return saw(register{number: c.scarce.lastSeen})
	})
}

// contestStock races three orders, one of them queued and one then cancelled, with a change by staff and a read.
func (c *shopper) contestStock(ctx context.Context, random *rand.Rand) {
	variant := &c.scarce
	buy := func(queued, cancelled bool) func() {
		quantity := 1 + random.Int64N(2)
		return func() {
			var placed answer
			variant.watch(func() step {
				if order := c.order(variant.id, quantity).or("OUT_OF_STOCK"); queued {
					placed = c.enqueue(ctx, order, true)
				} else {
					placed = c.do(ctx, order)
				}
				return changed(-quantity, placed.ok())
			})
			if cancelled && placed.ok() {
				variant.watch(func() step { return changed(quantity, c.do(ctx, ofOrder("cancelOrder", placed)).ok()) })
			}
		}
	}

	edit := write{input: object{"variantId": variant.id}, subject: "variant", byStaff: true}
	delta, expected := []int64{-2, 3, 4}[random.IntN(3)], variant.lastSeen
	byStaff := func() step {
		edit.mutation, edit.amount = "adjustStock", delta
		return changed(delta, c.do(ctx, edit.with("delta", delta).or("OUT_OF_STOCK")).ok())
	}
	if random.IntN(3) == 0 {
		byStaff = func() step {
			edit.mutation = "setStock"
			set := c.do(ctx, edit.with("expectedStock", expected).with("stock", scarceStock).or("VERSION_CONFLICT"))
			return swapped(expected, register{number: scarceStock}, set.ok())
		}
	}
	together(buy(false, false), buy(false, random.IntN(2) == 0), buy(random.IntN(4) == 0, false),
		func() { variant.watch(byStaff) }, func() { c.readStock(ctx) })
}

func remarkOf(order answer, prefix string) register {
	return register{number: order.Get(prefix + "version").Int(), text: order.text(prefix + "remark")}
}

func (c *shopper) readRemark(ctx context.Context, order *timeline) {
	order.watch(func() step { return saw(remarkOf(c.look(ctx, order.id, "... on Order { version remark }"), "")) })
}

// editRemark has the buyer and staff edit each version of a new order at once.
func (c *shopper) editRemark(ctx context.Context, random *rand.Rand) {
	place := c.anyOrder(random)
	place.fields = "version remark"
	placed := c.do(ctx, place)
	if !placed.ok() {
		return
	}
	order := &timeline{id: placed.text("order.id"), initial: remarkOf(placed, "order.")}
	c.remarks = append(c.remarks, order)
	for round := range int64(remarkRounds) {
		version := order.initial.number + round
		edit := func(w write) func() {
			remark := fmt.Sprint("remark ", random.Uint32())
			return func() {
				order.watch(func() step {
					edited := c.do(ctx, w.with("expectedVersion", version).with("remark", remark).or("VERSION_CONFLICT"))
					return swapped(version, register{version + 1, remark}, edited.ok())
				})
			}
		}
		together(edit(ofOrder("updateRemark", placed)), edit(ofOrder("updateRemark", placed).asStaff()), func() { c.readRemark(ctx, order) })
	}
}
