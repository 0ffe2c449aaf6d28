package models

// orderAction is something done to an order, worded to follow "cannot be".
type orderAction string

const (
	actionPay         orderAction = "paid"
	actionWithdraw    orderAction = "cancelled by its buyer"
	actionCancel      orderAction = "cancelled"
	actionExpire      orderAction = "expired"
	actionFulfill     orderAction = "fulfilled"
	actionComplete    orderAction = "completed"
	actionRefundLines orderAction = "refunded by line"
)

// orderStates is what can be done to an order in each status, and the status that follows. Money can arrive,
// and be refunded by amount, in any status.
var orderStates = map[OrderStatus]map[orderAction]OrderStatus{
	OrderStatusAwaitingPayment: {
		actionPay:      OrderStatusConfirmed,
		actionWithdraw: OrderStatusCancelled,
		actionCancel:   OrderStatusCancelled,
		actionExpire:   OrderStatusExpired,
	},
	OrderStatusConfirmed: {
		actionCancel:      OrderStatusCancelled,
		actionFulfill:     OrderStatusConfirmed,
		actionComplete:    OrderStatusCompleted,
		actionRefundLines: OrderStatusConfirmed,
	},
	OrderStatusCompleted: {
		actionRefundLines: OrderStatusCompleted,
	},
}

func (o *Order) can(action orderAction) bool { return orderStates[o.Status][action] != "" }

// move is the only way in which a placed order's status changes. It reports whether the table allowed it.
func (o *Order) move(action orderAction) bool {
	if !o.can(action) {
		return false
	}
	o.Status = orderStates[o.Status][action]
	if o.Status != OrderStatusExpired {
		o.ExpiresAt = nil
	}
	return true
}

func (o *Order) cannot(action orderAction) Refusal {
	return Refuse(ErrorCodeInvalidState, "An order that is %s cannot be %s.", o.Status, action).At("orderId")
}

func (o *Order) calledOff() bool {
	return o.Status == OrderStatusCancelled || o.Status == OrderStatusExpired
}

// Cancel calls the order off for its buyer or for staff.
func (b *OrderBook) Cancel(caller Caller) error {
	action := actionWithdraw
	if caller.IsStaff() {
		action = actionCancel
	}
	if b.can(action) && b.FulfillmentStatus() != FulfillmentStatusUnfulfilled {
		return Refuse(ErrorCodeInvalidState, "Part of the order has been sent. Refund the rest by line.").At("orderId")
	}
	if !b.move(action) {
		return b.cannot(action)
	}
	b.callOff(OrderChangeKindCancelled)
	return nil
}

// Expire calls the order off if its time is up and it is still unpaid.
func (b *OrderBook) Expire() {
	if b.ExpiresAt != nil && !b.ExpiresAt.After(b.now) && b.move(actionExpire) {
		b.callOff(OrderChangeKindExpired)
	}
}

func (b *OrderBook) callOff(kind OrderChangeKind) {
	b.Edits.CalledOff = true
	b.note(kind, nil)
	b.returnDue(b.Payments...)
}
