package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"runtime"
	"time"

	"oncecart/internal/demo"
	"oncecart/internal/gqlhttp"
	"oncecart/internal/localdb"
	"oncecart/internal/playground"
	"oncecart/internal/telemetry"
	"oncecart/repo"
	"oncecart/resolvers"
	"oncecart/workers"
)

const (
	// drainTimeout outlasts the slowest write: its patience, and then one last transaction.
	drainTimeout = 15 * time.Second
	readyTimeout = 2 * time.Second
	// ballastBytes of heap are never touched, so they take no memory. With only a few megabytes alive, Go would
	// otherwise collect garbage dozens of times a second. Unlike a higher GOGC, this does not multiply a large heap.
	ballastBytes = 32 << 20
)

type serveCommand struct {
	Addr        string        `env:"ONCECART_ADDR" default:"127.0.0.1:8080" help:"Where to listen."`
	MetricsAddr string        `env:"ONCECART_METRICS_ADDR" placeholder:"HOST:PORT" help:"Where to serve Prometheus metrics, which need no token. Off unless set."`
	DrainDelay  time.Duration `env:"ONCECART_DRAIN_DELAY" default:"0s" help:"How long to keep serving after a signal to stop, while /readyz fails. Behind a load balancer, give it time to notice."`
	SlowSQL     time.Duration `name:"slow-sql" env:"ONCECART_SLOW_SQL" default:"500ms" help:"Log each round trip to PostgreSQL that takes this long, without its values. 0 logs none."`
	repo.Settings
	API gqlhttp.Settings `embed:"" group:"HTTP"`
}

// Validate is called by the command line's parser.
func (c *serveCommand) Validate() error { return c.API.Check() }

func (c *serveCommand) Run(ctx context.Context, storage *storage) error {
	ballast := make([]byte, ballastBytes)
	defer runtime.KeepAlive(ballast)

	storage.slowSQL = c.SlowSQL
	// Listen first: a port in use should fail the command before any database is started.
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Addr)
	if err != nil {
		return fmt.Errorf("ONCECART_ADDR: %w", err)
	}
	flushTraces, err := telemetry.StartTracing(ctx, version())
	if err != nil {
		return err
	}
	defer flushTraces()
	return storage.withShop(ctx, localdb.Start, c.Settings, func(shop *repo.Shop) error {
		api := resolvers.NewHandler(shop, c.API)
		if c.Demo {
			if err := loadSamples(ctx, shop); err != nil {
				return err
			}
		}
		stopMetrics, err := serveMetrics(ctx, c.MetricsAddr, shop)
		if err != nil {
			return err
		}
		defer stopMetrics()
		stopWorkers, err := workers.Start(ctx, shop)
		if err != nil {
			return err
		}
		defer stopWorkers()
		if err := c.welcome(ctx, shop, listener.Addr()); err != nil {
			return err
		}
		return c.serveUntilDone(ctx, listener, c.routes(ctx, shop, api), api)
	})
}

func (c *serveCommand) welcome(ctx context.Context, shop *repo.Shop, addr net.Addr) error {
	staff := `send "Authorization: Bearer TOKEN" with your ONCECART_ADMIN_TOKEN`
	var key, links string
	if c.AdminToken == "" {
		var err error
		if key, err = shop.FirstStaffKey(ctx); err != nil {
			return err
		}
		staff = `send "Authorization: Bearer TOKEN" with the token shown at first start, or a new one from "oncecart staff-key"`
		if key != "" {
			staff = fmt.Sprintf("send this header, which is shown only once:\n              {\"Authorization\": \"Bearer %s\"}", key)
		}
	}
	if c.Demo {
		links = demoLinks(addr, key)
	}
	fmt.Printf("Oncecart is ready.\n%s  API         http://%s/graphql\n  Playground  http://%[2]s/playground\n  As staff    %s\n", links, addr, staff)
	return nil
}

func (c *serveCommand) routes(stopping context.Context, shop *repo.Shop, api http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/graphql", api)
	workers.AddWebhookRoutes(mux, shop)
	mux.HandleFunc("GET /playground", playground.Serve)
	if c.Demo {
		demo.Mount(mux)
	} else {
		mux.Handle("GET /{$}", http.RedirectHandler("/playground", http.StatusFound))
	}
	mux.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	ready := shop.ReadinessCheck()
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), readyTimeout)
		defer cancel()
		if stopping.Err() != nil {
			http.Error(w, "The server is stopping", http.StatusServiceUnavailable)
		} else if err := ready(ctx); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		}
	})
	return mux
}

// serveUntilDone drains before it returns. For the delay it only says that it is stopping, so that load balancers
// and clients move on before anything is refused. Then it stops listening, and finishes the requests under way.
func (c *serveCommand) serveUntilDone(ctx context.Context, listener net.Listener, handler http.Handler, api *gqlhttp.Handler) error {
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if ctx.Err() != nil {
				// Closing an idle connection instead could cross with its next request.
				w.Header().Set("Connection", "close")
			}
			handler.ServeHTTP(w, r)
		}),
		MaxHeaderBytes: 64 << 10, ReadTimeout: 30 * time.Second, WriteTimeout: time.Minute,
		IdleTimeout: 11 * time.Minute, // longer than a load balancer's, so that it is the one to hang up
	}
	server.RegisterOnShutdown(api.EndStreams)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	time.Sleep(c.DrainDelay)
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if err := cmp.Or(server.Shutdown(draining), api.Wait(draining)); err != nil {
		_ = server.Close() // it can only fail to close the listener again
		return fmt.Errorf("requests were still under way after %s: %w", drainTimeout, err)
	}
	return nil
}
