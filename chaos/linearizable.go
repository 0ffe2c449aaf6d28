package main

import (
	"context"
	"sync"
	"time"

	"github.com/anishathalye/porcupine"
)

// A step is an operation with its outcome. It says whether it could have had that outcome in a state, and the state after.
type step func(state register) (possible bool, next register)

// register is the state of one object: a variant's stock, or an order's version and remark.
type register struct {
	number int64
	text   string
}

// A timeline is the operations on one object, with when each began and ended.
type timeline struct {
	id      string
	initial register

	mu         sync.Mutex
	operations []porcupine.Operation
}

var epoch = time.Now()

// watch times an operation, through all its retries.
func (t *timeline) watch(operation func() step) {
	call := time.Since(epoch)
	outcome := operation()
	end := time.Since(epoch)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.operations = append(t.operations, porcupine.Operation{Input: outcome, Call: int64(call), Return: int64(end)})
}

func (t *timeline) check() porcupine.CheckResult {
	return porcupine.CheckOperationsTimeout(porcupine.Model{
		Init: func() any { return t.initial },
		Step: func(state, input, _ any) (bool, any) { return input.(step)(state.(register)) },
	}, t.operations, patience)
}

// changed is a change of stock, which is refused exactly when it would leave less than none.
func changed(delta int64, accepted bool) step {
	return func(stock register) (bool, register) {
		fits := stock.number+delta >= 0
		if accepted {
			stock.number += delta
		}
		return accepted == fits, stock
	}
}

// swapped is a write that is refused exactly when the number is not the one expected.
func swapped(expected int64, to register, accepted bool) step {
	return func(state register) (bool, register) {
		if accepted {
			return state.number == expected, to
		}
		return state.number != expected, state
	}
}

func saw(seen register) step {
	return func(state register) (bool, register) { return state == seen, state }
}

// checkLinearizable ends each history with what the database holds now.
func (s *stage) checkLinearizable(ctx context.Context) error {
	for _, c := range s.shoppers {
		c.readStock(ctx)
		result := c.scarce.check()
		s.found.expect(result == porcupine.Ok, stockIsLinearizable, "%s, of %d operations, is %s", c.scarce.id, len(c.scarce.operations), result)
		for _, order := range c.remarks {
			c.readRemark(ctx, order)
			result := order.check()
			s.found.expect(result == porcupine.Ok, remarksLinearizable, "%s, of %d operations, is %s", order.id, len(order.operations), result)
		}
	}
	return nil
}
