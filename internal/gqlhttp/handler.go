// Package gqlhttp serves a gqlgen schema over HTTP, within limits, and lets no internal error text out.
package gqlhttp

import (
	"context"
	"encoding/hex"
	"math/rand/v2"
	"net"
	"net/http"
	"regexp"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/handler"
	"github.com/99designs/gqlgen/graphql/handler/extension"
)

// Client is who sent an operation, as far as HTTP can tell.
type Client struct {
	Token string
	// Address is the network that the request came from.
	Address string
	// TraceID is the W3C trace's, or one made up. It ties an answer to its log lines and its record.
	TraceID string
}

type traceKey struct{}

// NewHandler serves the schema. enter prepares the context in which an operation's resolvers run.
func NewHandler(schema graphql.ExecutableSchema, enter func(context.Context, Client) context.Context) http.Handler {
	server := handler.New(schema)
	server.AddTransport(transport{})
	server.SetErrorPresenter(presentError)
	server.SetRecoverFunc(recoverPanic)
	server.Use(extension.Introspection{})
	queries := newQueryCache()
	server.SetQueryCache(queries)
	server.Use(limits{queries: queries})

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		client := Client{Token: bearerToken(r.Header.Get("Authorization")), TraceID: traceID(r.Header.Get("Traceparent"))}
		client.Address, _, _ = net.SplitHostPort(r.RemoteAddr)
		server.ServeHTTP(w, r.WithContext(enter(context.WithValue(r.Context(), traceKey{}, client.TraceID), client)))
	})
}

// bearerToken passes any other kind of header on whole, to be refused as a bad token and not taken for none.
func bearerToken(header string) string {
	if scheme, token, _ := strings.Cut(header, " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return header
}

var traceparent = regexp.MustCompile(`^[0-9a-f]{2}-([0-9a-f]{32})-`)

func traceID(header string) string {
	if parts := traceparent.FindStringSubmatch(header); parts != nil {
		return parts[1]
	}
	var id [16]byte
	for i := range id {
		id[i] = byte(rand.Uint32())
	}
	return hex.EncodeToString(id[:])
}
