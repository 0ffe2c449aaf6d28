package e2e

import (
	"net/http"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"oncecart/internal/redisconn/redistest"
)

const (
	followOrder   = `subscription($id: ID!, $token: String) { orderUpdated(id: $id, accessToken: $token) { status } }`
	followRequest = `subscription($key: String!) { orderRequestUpdated(clientMutationId: $key) { status order { id } userErrors { code } } }`
	followStock   = `subscription($id: ID!) { stockChanged(variantId: $id) { quantityAvailable product { title } } }`

	// onlyHints proves that a change was announced, and not found by looking.
	onlyHints = "ONCECART_SUBSCRIPTION_POLL=1h"
)

func TestSubscriptionsFollowAnotherServersWrites(t *testing.T) {
	s := newShop(t, onlyHints)
	second := s.start()
	for name, subscribe := range transports {
		t.Run(name, func(t *testing.T) {
			s := s.in(t)
			buyer, variant := s.guest(), s.variant("5", 10)
			watcher, input := buyer.via(second), orderOf(line(variant, 3))

			stock := subscribe(s.anonymous.via(second), followStock, obj{"id": variant})
			require.Equal(t, 10, stock.next().ok().int("quantityAvailable"))
			early := subscribe(watcher, followRequest, obj{"key": input["clientMutationId"]})
			id := buyer.place(input).ok().text("order.id")
			require.Equal(t, 7, stock.next().int("quantityAvailable"))
			for _, request := range []stream{early, subscribe(watcher, followRequest, obj{"key": input["clientMutationId"]})} {
				require.Equal(t, id, request.next().ok().text("order.id"))
				request.ends("complete")
			}

			order := subscribe(watcher, followOrder, obj{"id": id})
			require.Equal(t, "AWAITING_PAYMENT", order.next().ok().text("status"))
			buyer.mutate("updateRemark", obj{"orderId": id, "expectedVersion": 1, "remark": "not selected"}, "").ok()
			buyer.mutate("cancelOrder", obj{"orderId": id}, "").ok()
			require.Equal(t, "CANCELLED", order.next().text("status"))
			require.Equal(t, 10, stock.next().int("quantityAvailable"))

			tooMany := orderOf(line(variant, 11))
			refused := subscribe(watcher, followRequest, obj{"key": tooMany["clientMutationId"]})
			buyer.place(tooMany).is("OUT_OF_STOCK")
			require.Equal(t, "FAILED", refused.next().is("OUT_OF_STOCK").text("status"))
		})
	}
}

func TestSubscriptionsAreAuthorisedLikeQueriesAndNeedNoRedis(t *testing.T) {
	s := newShop(t, "REDIS_URL=", "ONCECART_SUBSCRIPTION_POLL=50ms")
	second := s.start()
	for name, subscribe := range transports {
		t.Run(name, func(t *testing.T) {
			s := s.in(t)
			buyer, variant := s.guest(), s.variant("5", 10)
			id := buyer.buy(variant, 1)
			own := subscribe(buyer.via(second), followOrder, obj{"id": id})
			own.next().ok()

			refused := func(caller client, query string, variables obj, code string) {
				stream := subscribe(caller.via(second), query, variables)
				stream.next().is(code)
				stream.ends("complete")
			}
			refused(s.guest(), followOrder, obj{"id": id}, "NOT_FOUND")
			refused(s.anonymous, followOrder, obj{"id": id}, "UNAUTHENTICATED")
			refused(s.anonymous, followOrder, obj{"id": id, "token": "wrong"}, "NOT_FOUND")
			refused(s.anonymous, followRequest, obj{"key": unique()}, "UNAUTHENTICATED")
			refused(s.staff, followRequest, obj{"key": unique()}, "FORBIDDEN")
			refused(s.anonymous.as("forged"), followStock, obj{"id": variant}, "UNAUTHENTICATED")
			refused(s.anonymous, followStock, obj{"id": "variant_999999"}, "NOT_FOUND")
			refused(s.anonymous, "subscription { nonsense }", nil, "GRAPHQL_VALIDATION_FAILED")
			subscribe(s.staff, followOrder, obj{"id": id}).next().ok()
			token := buyer.node(id, "... on Order { accessToken }").ok().text("accessToken")
			subscribe(s.anonymous, followOrder, obj{"id": id, "token": token}).next().ok()

			draft := s.staff.mutate("createProduct", obj{"handle": unique(), "title": "Secret", "status": "DRAFT", "variants": []obj{{"price": "5"}}},
				"product { variants { nodes { id } } }").ok().text("product.variants.nodes.0.id")
			subscribe(s.staff.via(second), followStock, obj{"id": draft}).next().ok()
			refused(buyer, followStock, obj{"id": draft}, "NOT_FOUND")

			buyer.mutate("cancelOrder", obj{"orderId": id}, "").ok()
			require.Equal(t, "CANCELLED", own.next().text("status"))
			buyer.register(unique() + "@example.com") // which ends the guest's session
			own.next().is("UNAUTHENTICATED")
			own.ends("complete")
		})
	}
}

func TestSubscriptionsOutlastAFrozenRedis(t *testing.T) {
	s := newShop(t)
	redis := redistest.NewLine(t, servers.RedisURL)
	watcher := s.anonymous.via(s.start("REDIS_URL="+redis.URL, "ONCECART_SUBSCRIPTION_POLL=200ms"))
	buyer, variant := s.guest(), s.variant("5", 10)
	stock := watcher.socket(nil).subscribe(followStock, obj{"id": variant})
	require.Equal(t, 10, stock.next().ok().int("quantityAvailable"))

	redis.Freeze()

	buyer.buy(variant, 1)
	require.Equal(t, 9, stock.next().ok().int("quantityAvailable"))
	buyer.via(watcher.server).buy(variant, 1)
	require.Equal(t, 8, stock.next().ok().int("quantityAvailable"))
	watcher.server.awaitReadiness(http.StatusOK, "")
}

func TestAQueuedOrderIsFollowedToItsEnd(t *testing.T) {
	s := newShop(t, onlyHints)
	second := s.start()
	buyer, variant := s.guest(), s.variant("5", 10)
	input := orderOf(line(variant, 1))
	request := buyer.via(second).socket(nil).subscribe(followRequest, obj{"key": input["clientMutationId"]})

	release := s.hold("SELECT FROM variants FOR NO KEY UPDATE")
	buyer.mutate("placeOrderAsync", input, "").ok()
	require.Equal(t, "PROCESSING", request.next().ok().text("status"))
	release()

	require.NotEmpty(t, request.next().ok().text("order.id"))
	request.ends("complete")
}

func TestACrowdSharesItsReadsAndIsBounded(t *testing.T) {
	s := newStoppedShop(t, onlyHints, "ONCECART_RATE_LIMIT=on", "ONCECART_TRUSTED_PROXIES=127.0.0.1", "ONCECART_MAX_SUBSCRIPTIONS=1002")
	server, tap := s.startTapped()
	s.use(server)
	stock := obj{"id": s.variant("5", 10)}
	from := func(c client, address string) socket { return c.socket(http.Header{"X-Forwarded-For": {address}}) }
	const office = "203.0.113.7"

	shoppers := s.guests(10)
	sockets, streams := make([]socket, len(shoppers)), make([]stream, len(shoppers))
	for i, shopper := range shoppers {
		sockets[i] = from(shopper, office)
		for range 100 {
			streams[i] = sockets[i].subscribe(followStock, stock)
		}
	}
	everyoneSees := func(units int) {
		for _, stream := range streams {
			for range 100 {
				require.Equal(t, units, stream.next().ok().int("quantityAvailable"))
			}
		}
	}
	everyoneSees(10)
	reads := tap.during(func() {
		shoppers[0].buy(stock["id"].(string), 1)
		everyoneSees(9)
	}, "variants", "products")
	require.Less(t, len(reads), 20)

	sockets[0].subscribe(followStock, stock).next().is("LIMIT_EXCEEDED")
	from(shoppers[0], "198.51.100.1").subscribe(followStock, stock).next().is("RATE_LIMITED")
	from(s.anonymous, "198.51.100.1, "+office).subscribe(followStock, stock).next().is("RATE_LIMITED")
	elsewhere := from(s.anonymous, "198.51.100.1")
	elsewhere.subscribe(followStock, stock).next().ok()
	elsewhere.subscribe(followStock, stock).next().ok()
	elsewhere.subscribe(followStock, stock).next().is("BUSY")

	require.NoError(t, sockets[0].CloseNow())
	again := from(shoppers[0], office)
	eventually(t, "the closed socket's places are free", func() bool { return again.subscribe(followStock, stock).next().code() == "OK" })
}

func TestWebsocketProtocolIsEnforced(t *testing.T) {
	s := newShop(t)
	variant := s.variant("5", 10)
	start := obj{"type": "connection_init"}
	subscribe := obj{"type": "subscribe", "id": "1", "payload": obj{"query": followStock, "variables": obj{"id": variant}}}

	for code, messages := range map[int64][]obj{
		4400: {start, {"type": "nonsense"}},
		4401: {subscribe},
		4409: {start, subscribe, subscribe},
		4429: {start, start},
	} {
		socket, _ := s.anonymous.dialSocket(nil)
		for _, message := range messages {
			socket.send(message)
		}
		last := socket.receive()
		for !last.Get("closed").Exists() {
			last = socket.receive()
		}
		require.Equal(t, code, last.Get("closed").Int())
	}

	socket := s.guest().socket(nil)
	for range 2 { // an id is free once its client has completed it
		socket.send(subscribe)
		require.Equal(t, "next", socket.receive().Get("type").String())
		socket.send(obj{"type": "complete", "id": "1"})
	}
	socket.send(obj{"type": "ping"})
	require.Equal(t, "pong", socket.receive().Get("type").String())
	placed := socket.subscribe(`mutation($input: PlaceOrderInput!) { placeOrder(input: $input) { userErrors { code } } }`, obj{"input": orderOf(line(variant, 1))})
	placed.next().ok()
	placed.ends("complete")
	require.Equal(t, 9, s.stock(variant))
	s.anonymous.query(followStock, obj{"id": variant}).is("BAD_REQUEST")
}

func TestStoppingBreaksOffStreamsSoThatClientsReconnect(t *testing.T) {
	s := newShop(t)
	variant := s.variant("5", 10)
	var streams []stream
	for _, subscribe := range transports {
		streams = append(streams, subscribe(s.anonymous, followStock, obj{"id": variant}))
		streams[len(streams)-1].next().ok()
	}

	require.NoError(t, s.server.process.Process.Signal(syscall.SIGTERM))

	for _, stream := range streams {
		stream.ends("broken")
	}
	<-s.server.exited
	require.Zero(t, s.server.process.ProcessState.ExitCode())
}
