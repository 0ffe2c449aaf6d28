package metrics

import "github.com/prometheus/client_golang/prometheus"

// Readings takes the values that are looked up when Prometheus asks, and not counted along the way.
type Readings struct{ into chan<- prometheus.Metric }

// Labels tell the series of one metric apart.
type Labels = prometheus.Labels

// Gauge reports a value that goes up and down.
func (r *Readings) Gauge(name, help string, labels Labels, value float64) {
	r.report(prometheus.GaugeValue, name, help, labels, value)
}

// Flag reports a gauge that is 1 or 0.
func (r *Readings) Flag(name, help string, on bool) {
	value := 0.0
	if on {
		value = 1
	}
	r.Gauge(name, help, nil, value)
}

// Counter reports a total that something else keeps.
func (r *Readings) Counter(name, help string, labels Labels, value float64) {
	r.report(prometheus.CounterValue, name, help, labels, value)
}

func (r *Readings) report(kind prometheus.ValueType, name, help string, labels Labels, value float64) {
	r.into <- prometheus.MustNewConstMetric(prometheus.NewDesc(namespace+"_"+name, help, nil, labels), kind, value)
}

type reader func(*Readings)

// Describe says nothing, which Prometheus's client takes to mean that the metrics vary.
func (reader) Describe(chan<- *prometheus.Desc) {}

func (read reader) Collect(into chan<- prometheus.Metric) { read(&Readings{into}) }
