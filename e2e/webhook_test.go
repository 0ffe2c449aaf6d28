package e2e

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Disabled, so that nothing is ever sent to it.
var idleWebhook = obj{"url": "https://hooks.invalid/shop", "enabled": false}

func init() {
	idle := func(s *shop) string {
		return s.staff.mutate("createWebhook", idleWebhook, "webhook { id }").ok().text("webhook.id")
	}
	specimens["createWebhook"] = func(s *shop) specimen { return specimen{s.staff, idleWebhook, obj{"description": "other"}} }
	specimens["updateWebhook"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"webhookId": idle(s), "rotateSecret": true}, obj{"description": "other"}}
	}
	specimens["deleteWebhook"] = func(s *shop) specimen {
		return specimen{s.staff, obj{"webhookId": idle(s)}, obj{"webhookId": idle(s)}}
	}
	specimens["redeliverWebhook"] = func(s *shop) specimen {
		hook := s.webhook(nil, "product.created")
		s.variant("5", 1)
		delivery := s.deliveries(hook.id, "PENDING", 1).text("nodes.0.id") // this shop may not reach loopback
		s.staff.mutate("updateWebhook", obj{"webhookId": hook.id, "enabled": false}, "").ok()
		return specimen{s.staff, obj{"deliveryId": delivery}, obj{"deliveryId": delivery + "0"}}
	}
}

func TestWebhookGetsSignedCloudEvents(t *testing.T) {
	s := newShop(t, allowLoopback)
	buyer, variant := s.guest(), s.variant("12.50", 10)
	buyer.buy(variant, 1) // before any webhook
	orders, cancellations, everything := s.webhook(nil, "order.*"), s.webhook(nil, "order.cancelled"), s.webhook(nil)

	input := orderOf(line(variant, 2))
	order := buyer.place(input).ok()
	require.True(t, buyer.place(input).ok().replayed())
	placed := orders.next()

	require.True(t, placed.signedWith(orders.secret))
	require.False(t, placed.signedWith(everything.secret))
	require.Equal(t, "application/cloudevents+json", placed.header.Get("Content-Type"))
	require.Equal(t, placed.text("id"), placed.header.Get("Webhook-Id"))
	require.Equal(t, `["1.0","order.placed","`+order.text("order.id")+`",1,"25.00",2]`,
		placed.text("[specversion,type,subject,subjectsequence,data.total,data.lines.0.quantity]"))
	require.Regexp(t, `^urn:uuid:`, placed.text("source"))
	require.WithinDuration(t, time.Now(), placed.Get("time").Time(), time.Hour)
	require.NotContains(t, placed.Raw, "buyer@example.com")
	require.Equal(t, placed.Raw, everything.next().Raw)

	buyer.mutate("cancelOrder", obj{"orderId": order.text("order.id")}, "").ok()
	require.Equal(t, `["order.cancelled",2]`, cancellations.next().text("[type,subjectsequence]"))
	log := s.deliveries(orders.id, "SUCCEEDED", 2)
	require.Equal(t, []string{"order.cancelled", "order.placed"}, log.texts("nodes.#.eventType"))
	require.Equal(t, placed.Raw, log.text("nodes.1.payload"))
	require.Contains(t, s.deliveries(everything.id, "SUCCEEDED", 3).texts("nodes.#.eventType"), "stock.returned")

	for _, id := range []string{orders.id, log.text("nodes.0.id")} {
		require.Equal(t, id, s.staff.node(id, "").ok().text("id"))
		require.Equal(t, "null", buyer.node(id, "").ok().Raw)
	}
	buyer.query(`{ webhooks { nodes { secret } } }`).is("FORBIDDEN")
	buyer.query(`query($id: ID!) { webhookDeliveries(webhookId: $id) { nodes { id } } }`, obj{"id": orders.id}).is("FORBIDDEN")
}

func TestWebhookIsRetriedThenRedelivered(t *testing.T) {
	s := newShop(t, allowLoopback, "ONCECART_WEBHOOK_RETRIES=1ms,1ms")
	var mended atomic.Bool
	hook := s.webhook(func(w http.ResponseWriter, _ *http.Request) {
		if !mended.Load() {
			http.Error(w, "down\x00\xff for repairs", http.StatusServiceUnavailable)
		}
	}, "product.created")
	s.variant("5", 1)

	failed := s.deliveries(hook.id, "FAILED", 1)
	require.Equal(t, []string{"503", "503", "503"}, failed.texts("nodes.0.attempts.#.responseStatus"))
	require.Equal(t, "HTTP 503: down for repairs\n", failed.text("nodes.0.attempts.0.error"))

	mended.Store(true)
	s.staff.mutate("redeliverWebhook", obj{"deliveryId": failed.text("nodes.0.id")}, "").ok()
	require.Equal(t, []string{"503", "503", "503", "200"}, s.deliveries(hook.id, "SUCCEEDED", 1).texts("nodes.0.attempts.#.responseStatus"))
	require.Len(t, hook.posts, 4)
	for range 4 {
		require.Equal(t, failed.text("nodes.0.payload"), hook.next().Raw)
	}
}

func TestWebhookToAPrivateAddressIsRefusedAsItConnects(t *testing.T) {
	s := newShop(t, "ONCECART_WEBHOOK_RETRIES=1ms")
	byAddress, byName := s.webhook(nil, "product.created"), s.webhook(nil, "product.created")
	s.staff.mutate("updateWebhook", obj{"webhookId": byName.id, "url": strings.Replace(byName.url, "127.0.0.1", "localhost", 1)}, "").ok()
	s.variant("5", 1)

	for _, hook := range []*receiver{byAddress, byName} {
		require.Contains(t, s.deliveries(hook.id, "FAILED", 1).text("nodes.0.attempts.0.error"), "ONCECART_WEBHOOK_NETWORKS")
		require.Zero(t, hook.connections.Load())
	}
}

func TestWebhookFollowsNoRedirect(t *testing.T) {
	s := newShop(t, allowLoopback, "ONCECART_WEBHOOK_RETRIES=1ms")
	elsewhere := s.webhook(nil, "order.placed")
	hook := s.webhook(http.RedirectHandler(elsewhere.url, http.StatusTemporaryRedirect).ServeHTTP, "product.created")
	s.variant("5", 1)

	require.Contains(t, s.deliveries(hook.id, "FAILED", 1).text("nodes.0.attempts.0.error"), "redirects are not followed")
	require.Zero(t, elsewhere.connections.Load())
}

func TestStuckWebhookHoldsUpNoOther(t *testing.T) {
	s := newShop(t, allowLoopback)
	buyer, variant := s.guest(), s.variant("5", 100)
	stuck := s.webhook(func(http.ResponseWriter, *http.Request) { <-t.Context().Done() }, "order.placed")
	sound := s.webhook(nil, "order.placed")
	buyer.buy(variant, 1)
	stuck.next()

	race(80, func(int) answer { return buyer.place(orderOf(line(variant, 1))) })

	s.deliveries(sound.id, "SUCCEEDED", 81)
	require.Empty(t, s.deliveries(stuck.id, "PENDING", 81).texts("nodes.#.attempts|@flatten"), "its first request has not even timed out")
}

func TestWebhooksAreLimitedEvenWhenCreatedAtOnce(t *testing.T) {
	s := newShop(t)
	s.exec(`INSERT INTO webhooks (url, description, event_types, secret) SELECT 'https://hooks.invalid', '', '{}', '' FROM generate_series(1, 49)`)
	release := s.hold("LOCK webhooks IN SHARE MODE") // they can count, and cannot yet insert
	created := make(chan []answer)
	go func() {
		created <- race(8, func(int) answer { return s.staff.insist("createWebhook", idleWebhook, "") })
	}()
	eventually(t, "several are waiting", func() bool {
		return s.lockWaits() > 2
	})
	release()

	require.Equal(t, map[string]int{"OK": 1, "INVALID_STATE": 7}, tally(<-created))
	s.staff.mutate("deleteWebhook", obj{"webhookId": "webhook_1"}, "").ok()
	s.staff.mutate("createWebhook", idleWebhook, "").ok()
}

func TestWebhookEdits(t *testing.T) {
	s := newShop(t, allowLoopback)
	hook := s.webhook(nil, "product.created")
	edit := func(changes obj) answer {
		return s.staff.mutate("updateWebhook", with(changes, obj{"webhookId": hook.id}), "webhook { url eventTypes enabled secret }")
	}

	require.False(t, edit(obj{"enabled": false}).ok().Get("webhook.enabled").Bool())
	variant := s.variant("5", 1) // missed
	edited := edit(obj{"enabled": true, "rotateSecret": true, "eventTypes": []string{}}).ok()
	require.Equal(t, hook.url, edited.text("webhook.url"))
	secret := edited.text("webhook.secret")
	require.NotEqual(t, hook.secret, secret)

	s.staff.mutate("adjustStock", obj{"variantId": variant, "delta": 1}, "").ok()
	during := hook.next()
	require.Equal(t, "stock.adjusted", during.text("type"))
	require.True(t, during.signedWith(secret) && during.signedWith(hook.secret))

	s.exec("UPDATE webhooks SET old_secret_until = now() - interval '1 minute'")
	s.staff.mutate("adjustStock", obj{"variantId": variant, "delta": 1}, "").ok()
	after := hook.next()
	require.True(t, after.signedWith(secret))
	require.False(t, after.signedWith(hook.secret))

	for _, url := range []string{"", "hooks.invalid", "ftp://hooks.invalid", "https://"} {
		edit(obj{"url": url}).is("INVALID_INPUT").at("url")
	}
	edit(obj{"eventTypes": []string{"order.payed"}}).is("INVALID_INPUT").at("eventTypes")

	delivery := s.deliveries(hook.id, "SUCCEEDED", 2).text("nodes.0.id")
	require.Equal(t, hook.id, s.staff.mutate("deleteWebhook", obj{"webhookId": hook.id}, "deletedWebhookId").ok().text("deletedWebhookId"))
	require.Empty(t, s.staff.query(`{ webhooks { nodes { id } } }`).ok().texts("nodes"))
	edit(obj{}).is("NOT_FOUND").at("webhookId")
	s.staff.mutate("redeliverWebhook", obj{"deliveryId": delivery}, "").is("NOT_FOUND").at("deliveryId")
}
