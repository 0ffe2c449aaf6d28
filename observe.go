package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"oncecart/internal/metrics"
	"oncecart/internal/telemetry"
	"oncecart/repo"
)

// logging is how every command writes its log, which goes to standard error.
type logging struct {
	LogFormat string     `env:"ONCECART_LOG_FORMAT" enum:"auto,json,text" default:"auto" help:"auto is text on a terminal, and otherwise json."`
	LogLevel  slog.Level `env:"ONCECART_LOG_LEVEL" default:"info" help:"debug, info, warn or error. debug adds a line for each request."`
}

func (l logging) startLog() {
	stderr, err := os.Stderr.Stat()
	terminal := err == nil && stderr.Mode()&os.ModeCharDevice != 0
	slog.SetDefault(telemetry.NewLogger(os.Stderr, l.LogFormat == "json" || l.LogFormat == "auto" && !terminal, l.LogLevel))
}

// serveMetrics has a listener of its own, so that exposing the API does not expose them.
func serveMetrics(ctx context.Context, addr string, shop *repo.Shop) (stop func(), _ error) {
	if addr == "" {
		return func() {}, nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("ONCECART_METRICS_ADDR: %w", err)
	}
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", metrics.Handler(shop.ReadMetrics))
	server := &http.Server{Handler: mux, ReadTimeout: 10 * time.Second, WriteTimeout: 30 * time.Second, IdleTimeout: 5 * time.Minute}
	go func() { _ = server.Serve(listener) }() // it retries what can be retried, and a dead listener shows as a failed scrape
	fmt.Printf("Metrics are at http://%s/metrics\n", listener.Addr())
	return func() { _ = server.Close() }, nil
}
