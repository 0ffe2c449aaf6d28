package e2e

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// allowLoopback lets a shop reach the tests' receivers.
const allowLoopback = "ONCECART_WEBHOOK_NETWORKS=127.0.0.1/32"

// receiver is a webhook's other end, on loopback.
type receiver struct {
	t           testing.TB
	id, secret  string
	url         string
	posts       chan post
	connections atomic.Int32
}

// post is a request as it was received. Its body is the event.
type post struct {
	gjson.Result
	header http.Header
}

func (p post) text(path string) string { return p.Get(path).String() }

func (p post) signedWith(secret string) bool {
	verifier, err := standardwebhooks.NewWebhook(secret)
	return err == nil && verifier.Verify([]byte(p.Raw), p.header) == nil
}

// webhook registers a new receiver. With no reply it answers 200.
func (s *shop) webhook(reply http.HandlerFunc, eventTypes ...string) *receiver {
	s.t.Helper()
	r := &receiver{t: s.t, posts: make(chan post, 1000)}
	listener := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		r.posts <- post{gjson.ParseBytes(body), request.Header}
		if reply != nil {
			reply(w, request)
		}
	}))
	listener.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			r.connections.Add(1)
		}
	}
	listener.Start()
	s.t.Cleanup(listener.Close)
	r.url = listener.URL
	created := s.staff.mutate("createWebhook", obj{"url": r.url, "eventTypes": eventTypes}, "webhook { id secret }").ok()
	r.id, r.secret = created.text("webhook.id"), created.text("webhook.secret")
	return r
}

func (r *receiver) next() post {
	r.t.Helper()
	select {
	case post := <-r.posts:
		return post
	case <-time.After(time.Minute):
		require.FailNow(r.t, "no request came to the webhook")
		return post{}
	}
}

// deliveries waits until a webhook has so many in a status, and returns them, newest first.
func (s *shop) deliveries(webhook, status string, count int) (log answer) {
	s.t.Helper()
	eventually(s.t, "the deliveries are "+status, func() bool {
		log = s.staff.query(`query($id: ID!, $status: WebhookDeliveryStatus) { webhookDeliveries(webhookId: $id, status: $status, first: 250) {
			nodes { id eventId eventType payload nextAttemptAt attempts { responseStatus error } } } }`, obj{"id": webhook, "status": status}).ok()
		return log.int("nodes.#") >= count
	})
	require.Equal(s.t, count, log.int("nodes.#"))
	return log
}

// relayed waits until a consumer has been handed every committed event.
func (s *shop) relayed(consumer string) {
	s.t.Helper()
	eventually(s.t, consumer+" is up to date", func() bool { return s.count("outbox_backlog WHERE consumer = $1", consumer) == 0 })
}
