// Package telemetry ties logs and traces to the request that caused them, and keeps values out of both.
package telemetry

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"regexp"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
)

// Sent is what a request's headers say of where it belongs. Any of it may be empty or malformed.
type Sent struct{ Traceparent, Tracestate, RequestID string }

// Request is the context of one GraphQL operation.
type Request struct {
	context.Context
	TraceID string
	// Kind and Field are the operation's type and first field, once known. Both come from the schema,
	// whereas the operation's name is whatever the client chose.
	Kind, Field string

	sentID string
	serial uint64
	began  time.Time
	span   trace.Span // nil unless it is recorded
}

type requestKey struct{}

// Begin starts a request under a trace id, which tracing replaces if it starts a new trace.
func Begin(ctx context.Context, traceID string, sent Sent) *Request {
	r := &Request{Context: ctx, TraceID: traceID, Kind: "unparsed", sentID: sent.RequestID, serial: rand.Uint64(), began: time.Now()}
	if tracer == nil {
		return r
	}
	ctx = propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{"traceparent": sent.Traceparent, "tracestate": sent.Tracestate})
	ctx, span := tracer.Start(ctx, r.Kind, trace.WithSpanKind(trace.SpanKindServer))
	r.Context, r.TraceID = ctx, span.SpanContext().TraceID().String()
	if span.IsRecording() {
		r.span = span
	}
	return r
}

// End takes the code of the answer's first error, or OK, and returns how long the request took.
func (r *Request) End(code string, failed bool) time.Duration {
	took := time.Since(r.began)
	if slog.Default().Enabled(r, slog.LevelDebug) {
		slog.DebugContext(r, "request", "operation", r.Kind, "field", r.Field, "code", code, "ms", Milliseconds(took))
	}
	if r.span != nil {
		if r.Field != "" {
			r.span.SetName(r.Kind + " " + r.Field)
		}
		r.span.SetAttributes(attribute.String("graphql.operation.type", r.Kind),
			attribute.String("oncecart.code", code), attribute.String("oncecart.request_id", r.id()))
		if failed {
			r.span.SetStatus(codes.Error, code)
		}
		r.span.End()
	}
	return took
}

// NoteMutation adds a mutation's outcome to the trace.
func (r *Request) NoteMutation(name, outcome string, replayed bool) {
	if r != nil && r.span != nil {
		r.span.AddEvent(name, trace.WithAttributes(attribute.String("oncecart.outcome", outcome), attribute.Bool("oncecart.replayed", replayed)))
	}
}

// IDs is the request without its context or its span, for work that outlives it.
func (r *Request) IDs() *Request {
	return &Request{TraceID: r.TraceID, sentID: r.sentID, serial: r.serial}
}

// Value makes the request its own context, which saves an allocation.
func (r *Request) Value(key any) any {
	if key == (requestKey{}) {
		return r
	}
	return r.Context.Value(key)
}

// RequestOf is the request that a context serves, or nil.
func RequestOf(ctx context.Context) *Request {
	r, _ := ctx.Value(requestKey{}).(*Request)
	return r
}

// TraceID is that of the request that a context serves, or empty.
func TraceID(ctx context.Context) string {
	if r := RequestOf(ctx); r != nil {
		return r.TraceID
	}
	return ""
}

var plainID = regexp.MustCompile(`^[\w=-]{1,64}$`)

func (r *Request) id() string {
	if plainID.MatchString(r.sentID) {
		return r.sentID
	}
	return fmt.Sprintf("%016x", r.serial)
}

// Milliseconds is a duration as logs give it.
func Milliseconds(duration time.Duration) float64 { return float64(duration.Microseconds()) / 1000 }
