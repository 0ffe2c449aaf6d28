package e2e

import (
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	spans "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"
)

const (
	withMetrics = "ONCECART_METRICS_ADDR=127.0.0.1:0"
	sentTraceID = "0af7651916cd43dd8448eb211c80319c"
)

func (s *server) metrics() string {
	s.t.Helper()
	response, err := httpClient.Get(regexp.MustCompile(`http://\S+/metrics`).FindString(s.output()))
	require.NoError(s.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	require.Equal(s.t, http.StatusOK, response.StatusCode, string(text))
	return string(text)
}

// metric is the value of one series, named without its prefix, or 0.
func (s *server) metric(series string) float64 {
	_, rest, _ := strings.Cut(s.metrics(), "\noncecart_"+series+" ")
	text, _, _ := strings.Cut(rest, "\n")
	value, _ := strconv.ParseFloat(text, 64)
	return value
}

// placeTraced places an order as part of a storefront's trace.
func (c client) placeTraced(input obj, traceID string) answer {
	placed, _ := c.exchange(http.MethodPost, "", obj{
		"query": `mutation($input: PlaceOrderInput!) { placeOrder(input: $input) { userErrors { code } } }`, "variables": obj{"input": input},
	}, http.Header{"Traceparent": {"00-" + traceID + "-b7ad6b7169203331-01"}, "X-Request-Id": {"balancer-1"}})
	return placed
}

func TestMetricsCountWhatHappens(t *testing.T) {
	s := newShop(t, withMetrics, "ONCECART_REPLICA_URL="+databaseURL("postgres"))
	buyer, variant := s.guest(), s.variant("5", 2)
	input := orderOf(line(variant, 1))
	buyer.place(input).ok()
	buyer.place(input).ok()
	buyer.place(orderOf(line(variant, 5))).is("OUT_OF_STOCK")
	s.anonymous.place(input).is("UNAUTHENTICATED")
	s.anonymous.tryLogin("nobody@example.com", password).is("INVALID_CREDENTIALS")

	for series, want := range map[string]float64{
		`mutation_duration_seconds_count{mutation="placeOrder",outcome="OK"}`:              2,
		`mutation_duration_seconds_count{mutation="placeOrder",outcome="OUT_OF_STOCK"}`:    1,
		`mutation_duration_seconds_count{mutation="placeOrder",outcome="UNAUTHENTICATED"}`: 1,
		`mutation_duration_seconds_count{mutation="login",outcome="INVALID_CREDENTIALS"}`:  1,
		`request_duration_seconds_count{code="UNAUTHENTICATED",operation="mutation"}`:      1,
		`replays_total{mutation="placeOrder"}`:                                             1,
		`batch_size_sum{mutation="placeOrder"}`:                                            3,
		`pool_connections_max{pool="primary"}`:                                             20,
		`database_up`:                                                                      1,
		`replica_in_use`:                                                                   0, // it is no standby
	} {
		assert.Equal(t, want, s.server.metric(series), series)
	}

	t.Run("a held row and a held queue show", func(t *testing.T) {
		s := s.in(t)
		release, resume := s.hold("SELECT FROM variants FOR UPDATE"), s.pauseQueue()
		placed := make(chan answer)
		go func() { placed <- buyer.place(orderOf(line(variant, 1))) }()
		buyer.enqueue(orderOf(line(variant, 5))).ok()
		eventually(t, "the waits show", func() bool {
			return s.server.metric(`wait_seconds_total{reason="row_held"}`) > 0 && s.server.metric("order_queue_lag_seconds") > 0 &&
				s.server.metric(`transaction_duration_seconds_count{mutation="placeOrder",result="lock_timeout"}`) > 0
		})
		release()
		resume()
		(<-placed).ok()
	})

	t.Run("the dashboard, the alerts and the manual name only what exists", func(t *testing.T) {
		scraped := s.server.metrics()
		for _, file := range []string{"../deploy/grafana-dashboard.json", "../deploy/prometheus-alerts.yml", "../docs/operations.md"} {
			text, err := os.ReadFile(file)
			require.NoError(t, err)
			uses := regexp.MustCompile(`\b((?:oncecart|process|go)_[a-z_]+)(?:\{([^}]*)\})?`).FindAllStringSubmatch(string(text), -1)
			require.NotEmpty(t, uses, file)
			for _, use := range uses {
				series := regexp.MustCompile(`(?m)^` + use[1] + `(_count)?[{ ].*`).FindString(scraped)
				assert.NotEmpty(t, series, "%s names %s", file, use[1])
				for _, label := range regexp.MustCompile(`(\w+)[=!]`).FindAllStringSubmatch(use[2], -1) {
					assert.Contains(t, series+" job=", label[1]+"=", "%s selects %s", file, use[0])
				}
			}
		}
	})

	t.Run("they are not on the API's address", func(t *testing.T) {
		response, err := httpClient.Get(s.server.url + "/metrics")
		require.NoError(t, err)
		defer response.Body.Close()
		require.Equal(t, http.StatusNotFound, response.StatusCode)
	})
}

// collector gathers the spans that a server exports.
type collector struct {
	mu    sync.Mutex
	spans []*spans.Span
	raw   []byte
}

func (c *collector) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var export spans.TracesData // the same on the wire as the collector's request
	_ = proto.Unmarshal(body, &export)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.raw = append(c.raw, body...)
	for _, resource := range export.ResourceSpans {
		for _, scope := range resource.ScopeSpans {
			c.spans = append(c.spans, scope.Spans...)
		}
	}
}

func (c *collector) find(t *testing.T, name string, match func(*spans.Span) bool) *spans.Span {
	t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	at := slices.IndexFunc(c.spans, func(span *spans.Span) bool { return span.Name == name && match(span) })
	require.GreaterOrEqual(t, at, 0, "no span %q matches", name)
	return c.spans[at]
}

func TestLogsAndTracesFollowARequestAndHoldNoPersonalData(t *testing.T) {
	traces := &collector{}
	listener := httptest.NewServer(traces)
	t.Cleanup(listener.Close)
	s := newShop(t, "OTEL_EXPORTER_OTLP_ENDPOINT="+listener.URL, "OTEL_BSP_MAX_QUEUE_SIZE=10000", "ONCECART_LOG_LEVEL=debug", "ONCECART_SLOW_SQL=1ns")
	s.server.faulty = true
	customer, variant := s.anonymous.register("winifred@example.com"), s.variant("5", 100)
	customer.saveAddress(obj{"address": with(address, obj{"name": "Winifred O'Hara"})})
	s.anonymous.titles(`search: "winifred"`)
	race(20, func(int) answer { return customer.place(orderOf(line(variant, 1))).ok() })
	input := with(orderOf(line(variant, 1)), obj{"remark": `for "Winifred"`})
	customer.placeTraced(input, sentTraceID).ok()
	// One error quotes the value in its message, and the other the whole row in its detail.
	for _, check := range []string{"remark::int > 0", "remark IS NULL"} {
		s.exec("ALTER TABLE orders ADD CONSTRAINT broken CHECK (" + check + ") NOT VALID")
		failed := customer.placeTraced(with(input, keyed(nil)), strings.Repeat("f", 32)).is("INTERNAL")
		require.Equal(t, strings.Repeat("f", 32), failed.body.Get("errors.0.extensions.traceId").String())
		s.exec("ALTER TABLE orders DROP CONSTRAINT broken")
	}
	s.server.stop(syscall.SIGTERM)

	for _, private := range []string{"winifred", "hara", "buyer@", "example street", password, adminToken, customer.token, "argon2"} {
		assert.NotContains(t, strings.ToLower(s.server.output()), strings.ToLower(private))
		assert.NotContains(t, strings.ToLower(string(traces.raw)), strings.ToLower(private))
	}
	log := gjson.Parse("[" + strings.Join(regexp.MustCompile(`(?m)^\{.*`).FindAllString(s.server.output(), -1), ",") + "]")
	assert.Contains(t, log.Get(`#(trace_id=="`+sentTraceID+`")#.sql`).Raw, `INSERT INTO \"orders\"`)
	assert.Equal(t, "placeOrder", log.Get(`#(trace_id=="`+sentTraceID+`")#|#(msg=="request").field`).String())
	assert.Equal(t, `["balancer-1","balancer-1"]`, log.Get(`#(msg=="request failed")#.request_id`).Raw)
	assert.Contains(t, log.Get(`#(msg=="request failed").error`).String(), "SQLSTATE 22P02")
	assert.Equal(t, 1, s.count("idempotency_records WHERE trace_id = $1", sentTraceID))

	childOf := func(parent *spans.Span) func(*spans.Span) bool {
		return func(span *spans.Span) bool { return slices.Equal(span.ParentSpanId, parent.SpanId) }
	}
	request := traces.find(t, "mutation placeOrder", func(span *spans.Span) bool { return hex.EncodeToString(span.TraceId) == sentTraceID })
	require.Equal(t, "b7ad6b7169203331", hex.EncodeToString(request.ParentSpanId))
	transaction := traces.find(t, "transaction placeOrder", childOf(request))
	traces.find(t, "BATCH", func(span *spans.Span) bool {
		return childOf(transaction)(span) && strings.Contains(span.String(), "COMMIT")
	})
	for _, request := range traces.spans {
		if request.Name == "mutation placeOrder" { // each leads to its batch, as its parent or by a link
			traces.find(t, "transaction placeOrder", func(span *spans.Span) bool {
				return childOf(request)(span) || len(request.Links) > 0 && slices.Equal(request.Links[0].SpanId, span.SpanId)
			})
		}
	}
}

func TestTracingByAnotherProtocolIsRefused(t *testing.T) {
	s := newStoppedShop(t, "OTEL_TRACES_EXPORTER=otlp", "OTEL_EXPORTER_OTLP_PROTOCOL=grpc")

	output, err := s.run("serve")

	require.Error(t, err)
	require.Contains(t, output, "must be http/protobuf")
}
