package e2e

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

func init() {
	specimens["placeOrderAsync"] = func(s *shop) specimen {
		input := orderOf(line(s.variant("5", 10), 1))
		delete(input, "clientMutationId")
		return specimen{s.guest(), input, obj{"remark": "other"}}
	}
}

func (c client) enqueue(input obj) answer {
	return c.mutate("placeOrderAsync", input, "request { status order { id } }")
}

// outcome polls until a request is settled.
func (c client) outcome(input obj) (request answer) {
	c.t.Helper()
	eventually(c.t, "the request is settled", func() bool {
		request = c.query(`query($key: String!) { orderRequest(clientMutationId: $key) { status order { id } userErrors { code } } }`,
			obj{"key": input["clientMutationId"]})
		return request.text("status") != "PROCESSING"
	})
	return request
}

// pauseQueue takes the settler's place.
func (s *shop) pauseQueue() (resume func()) {
	return s.hold("SELECT pg_advisory_xact_lock(hashtext('order_queue'), 0)")
}

func TestQueuedOrdersEndOnceInArrivalOrderAfterAKill(t *testing.T) {
	s := newShop(t)
	buyer, variant, resume := s.guest(), s.variant("5", 10), s.pauseQueue()
	inputs := make([]obj, 15)
	for i := range inputs {
		inputs[i] = orderOf(line(variant, 1))
		require.Equal(t, "PROCESSING", buyer.enqueue(inputs[i]).ok().text("request.status"))
	}
	s.auditCatches(corruption{"is in the queue", "UPDATE order_queue SET owner_id = -owner_id", "UPDATE order_queue SET owner_id = -owner_id"})
	s.server.stop(syscall.SIGKILL)
	s.start()
	buyer = buyer.via(s.start())
	resume()

	for i, input := range inputs {
		require.Equal(t, []string{"OK", "OUT_OF_STOCK"}[i/10], buyer.outcome(input).code(), i)
	}
	require.Equal(t, []int{10, 0}, []int{s.count("orders"), s.count("order_queue")})
}

func TestQueuedAndDirectOrdersShareTheirKeys(t *testing.T) {
	s := newShop(t)
	buyer, variant, resume := s.guest(), s.variant("5", 10), s.pauseQueue()
	queued, direct := orderOf(line(variant, 1)), orderOf(line(variant, 1))

	buyer.enqueue(queued).ok()
	require.True(t, buyer.enqueue(queued).ok().replayed())
	buyer.mutate("placeOrder", queued, "").is("IN_PROGRESS")
	resume()
	require.Equal(t, buyer.outcome(queued).ok().text("order.id"), buyer.place(queued).ok().text("order.id"))
	require.Equal(t, buyer.place(direct).ok().text("order.id"), buyer.enqueue(direct).ok().text("request.order.id"))
	require.Equal(t, 8, s.stock(variant))
}

func TestQueuedOrderFollowsItsBuyerAndAlwaysEnds(t *testing.T) {
	s := newShop(t)
	email, guest, variant, resume := unique()+"@example.com", s.guest(), s.variant("5", 10), s.pauseQueue()
	s.anonymous.register(email)
	good, unaddressed := orderOf(line(variant, 1)), with(orderOf(line(variant, 1)), obj{"shippingAddress": nil})
	guest.enqueue(unaddressed).ok()
	guest.enqueue(good).ok()

	customer := guest.login(email)
	resume()

	require.Equal(t, "SUCCEEDED", customer.outcome(good).text("status"))
	require.Equal(t, "FAILED", customer.outcome(unaddressed).is("INVALID_INPUT").text("status"))
}

func TestStuckRequestHoldsUpNoOtherAndIsRefusedInTheEnd(t *testing.T) {
	s := newShop(t)
	buyer, held, free := s.guest(), s.variant("5", 10), s.variant("5", 10)
	s.hold("SELECT FROM variants WHERE id = $1 FOR UPDATE", row(held))
	stuck, next := orderOf(line(held, 1)), orderOf(line(free, 1))
	buyer.enqueue(stuck).ok()
	buyer.enqueue(next).ok()

	buyer.outcome(next).ok()
	require.Equal(t, "PROCESSING", buyer.enqueue(stuck).text("request.status"))
	s.exec("UPDATE order_queue SET created_at = now() - interval '11 minutes'")
	buyer.outcome(stuck).is("INVALID_STATE")
}

func TestQueueIsBounded(t *testing.T) {
	s := newShop(t, "ONCECART_MAX_QUEUED_ORDERS=3", withMetrics)
	buyer, variant, resume := s.guest(), s.variant("5", 10), s.pauseQueue()
	for range 3 {
		buyer.enqueue(orderOf(line(variant, 1))).ok()
	}
	eventually(t, "the queue is counted", func() bool { return s.server.metric("order_queue_length") == 3 })
	late := orderOf(line(variant, 1))
	buyer.enqueue(late).is("BUSY")
	resume()
	eventually(t, "there is room", func() bool { return buyer.enqueue(late).code() == "OK" })
}
