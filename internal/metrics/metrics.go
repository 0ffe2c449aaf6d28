// Package metrics holds the Prometheus metrics that a server counts as it works. Every label's values come
// from the schema or the code, so no client can add a series.
package metrics

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const namespace = "oncecart"

var (
	registry = prometheus.NewRegistry()
	seconds  = []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10}
)

// What a server counts. docs/operations.md lists the labels' values.
var (
	Requests       = histogram("request_duration_seconds", "GraphQL operations, by the code of their first top-level error.", seconds, "operation", "code")
	Mutations      = histogram("mutation_duration_seconds", "Mutations, by the code of their first error.", seconds, "mutation", "outcome")
	Replays        = counter("replays_total", "Mutations answered with the outcome of an earlier request.", "mutation")
	Transactions   = histogram("transaction_duration_seconds", "Write transactions, by how they ended.", seconds, "mutation", "result")
	BatchSizes     = histogram("batch_size", "Requests in each transaction of a batched write.", prometheus.ExponentialBuckets(1, 2, 9), "mutation")
	Waits          = counter("wait_seconds_total", "Time that writes spent between tries.", "reason")
	PolicySwitches = counter("policy_switches_total", "Changes of a variant's locking policy that conflicts caused.", "to")
	SlowSQL        = counter("slow_sql_total", "Round trips to PostgreSQL that reached the slow-SQL log.").WithLabelValues()
	OverdueEnded   = counter("overdue_transactions_total", "Request transactions, of any server, that this one ended.").WithLabelValues()
)

func counter(name, help string, labels ...string) *prometheus.CounterVec {
	return promauto.With(registry).NewCounterVec(prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help}, labels)
}

func histogram(name, help string, buckets []float64, labels ...string) *prometheus.HistogramVec {
	return promauto.With(registry).NewHistogramVec(prometheus.HistogramOpts{Namespace: namespace, Name: name, Help: help, Buckets: buckets}, labels)
}

// Handler serves the metrics, and with them what read reports at each scrape.
func Handler(read func(*Readings)) http.Handler {
	scraped := prometheus.NewRegistry()
	scraped.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), reader(read))
	// Each scrape takes a connection, so a pile of them must not take the pool.
	return promhttp.HandlerFor(prometheus.Gatherers{registry, scraped}, promhttp.HandlerOpts{MaxRequestsInFlight: 4})
}
