// Package gqlhttp serves a gqlgen schema over HTTP, server-sent events and websockets, within limits, and lets
// no internal error text out. gqlgen's own transports bound neither a body nor a write to a slow client, echo
// malformed requests, and encode every answer twice.
package gqlhttp

import (
	"context"
	"net/http"
	"strings"
	"sync"

	"github.com/99designs/gqlgen/graphql"
	"github.com/rs/cors"

	"oncecart/internal/live"
)

const preflightSeconds = 7200 // the most that Chromium keeps

// App is what a Handler serves. A hook refuses with a models.Refusal or a models.AccessError.
type App struct {
	Schema graphql.ExecutableSchema
	Hub    *live.Hub
	// Connections is the size of the database pool. Queries may use three quarters of it, which leaves some for writes.
	Connections int

	// Enter prepares the context in which the other hooks and an operation's resolvers run.
	Enter func(context.Context, Client) context.Context
	// CountRequest is called before a request is parsed.
	CountRequest func(context.Context) error
	// CountMutations is called before an operation's mutations run, and may replace their resolvers.
	CountMutations func(context.Context, *graphql.OperationContext)
	// HoldSocket is called before a websocket opens.
	HoldSocket func(Client) (release func(), err error)
	// HoldSubscription is called before a subscription starts. A public one is read without the client's token,
	// and so only once for all who ask the same.
	HoldSubscription func(ctx context.Context, field string) (public bool, release func(), err error)
}

// Handler is the GraphQL endpoint.
type Handler struct {
	app       App
	settings  Settings
	documents documents
	origins   *cors.Cors // nil if none is allowed

	writes, reads, subscriptions, sockets lane

	closing     chan struct{}
	openSockets sync.WaitGroup
}

// NewHandler serves the app.
func NewHandler(app App, settings Settings) *Handler {
	return &Handler{
		app: app, settings: settings, documents: newDocuments(app.Schema.Schema()), origins: allowOrigins(settings.CORSOrigins),
		writes:        lane{places: int64(settings.MaxWrites), pace: &pace{}},
		reads:         lane{places: int64(settings.MaxReads), turns: make(chan struct{}, max(1, app.Connections*3/4))},
		subscriptions: lane{places: int64(settings.MaxSubscriptions)},
		sockets:       lane{places: int64(settings.MaxSubscriptions)},
		closing:       make(chan struct{}),
	}
}

func allowOrigins(origins []Origin) *cors.Cors {
	if len(origins) == 0 {
		return nil // to the library, none means all
	}
	options := cors.Options{
		AllowedMethods: []string{http.MethodGet, http.MethodPost}, AllowedHeaders: []string{"*"},
		ExposedHeaders: []string{"Retry-After"}, MaxAge: preflightSeconds,
	}
	for _, origin := range origins {
		options.AllowedOrigins = append(options.AllowedOrigins, string(origin))
	}
	return cors.New(options)
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if h.origins == nil {
		h.route(w, r)
	} else {
		h.origins.ServeHTTP(w, r, h.route)
	}
}

func (h *Handler) route(w http.ResponseWriter, r *http.Request) {
	switch client, problem := h.settings.clientOf(r); {
	case problem != nil:
		respond(w, r, refused(http.StatusBadRequest, problem))
	case strings.EqualFold(r.Header.Get("Upgrade"), "websocket"):
		h.serveSocket(w, r, client)
	default:
		h.serveRequest(w, r, client)
	}
}

// EndStreams breaks off subscriptions in the way that makes their clients connect again. Call it once.
func (h *Handler) EndStreams() { close(h.closing) }

// Wait returns when the websockets have closed, which http.Server.Shutdown does not wait for.
func (h *Handler) Wait(ctx context.Context) error {
	closed := make(chan struct{})
	go func() {
		h.openSockets.Wait()
		close(closed)
	}()
	select {
	case <-closed:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
