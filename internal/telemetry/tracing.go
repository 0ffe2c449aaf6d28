package telemetry

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"log/slog"
	"os"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

const flushTimeout = 3 * time.Second

// tracer is nil while tracing is off, since even OpenTelemetry's no-op tracer allocates.
var tracer trace.Tracer

// StartTracing exports spans if the standard OTEL_ variables ask for it. Call it before any other goroutine starts.
func StartTracing(ctx context.Context, version string) (flush func(), _ error) {
	if wanted, err := tracingWanted(); !wanted {
		return func() {}, err
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { slog.Warn("tracing failed", "error", err) }))
	exporter, err := otlptracehttp.New(ctx)
	if err != nil {
		return nil, err
	}
	service, err := resource.New(ctx, resource.WithHost(), resource.WithTelemetrySDK(),
		resource.WithAttributes(attribute.String("service.name", "oncecart"), attribute.String("service.version", version)), resource.WithFromEnv())
	if err != nil {
		return nil, fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	provider := sdk.NewTracerProvider(sdk.WithBatcher(exporter), sdk.WithResource(service))
	tracer = provider.Tracer("oncecart")
	return func() {
		ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
		defer cancel()
		if err := provider.Shutdown(ctx); err != nil {
			otel.Handle(err)
		}
	}, nil
}

func tracingWanted() (bool, error) {
	exporter := os.Getenv("OTEL_TRACES_EXPORTER")
	setting := func(name string) string {
		return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
	}
	switch {
	case strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true"), exporter == "none", exporter == "" && setting("ENDPOINT") == "":
		return false, nil
	case exporter != "" && exporter != "otlp":
		return false, fmt.Errorf("OTEL_TRACES_EXPORTER must be otlp or none, not %q", exporter)
	case setting("PROTOCOL") != "" && setting("PROTOCOL") != "http/protobuf":
		return false, fmt.Errorf("OTEL_EXPORTER_OTLP_PROTOCOL must be http/protobuf, not %q", setting("PROTOCOL"))
	}
	return true, nil
}

// Tracing reports whether spans are exported at all.
func Tracing() bool { return tracer != nil }

// Recording reports whether a span started under ctx would be exported.
func Recording(ctx context.Context) bool {
	return tracer != nil && trace.SpanFromContext(ctx).IsRecording()
}

// Attribute has what is logged under ctx bear the request's ids, without taking on its deadline or its caller.
func Attribute(ctx context.Context, r *Request) context.Context {
	return context.WithValue(ctx, requestKey{}, r)
}

// StartTransaction starts the span of a transaction that serves many requests, if any of them is recorded.
// A span has one parent, so that is the first of those, and it is linked with the others both ways.
func StartTransaction(ctx context.Context, name string, requests iter.Seq[*Request]) context.Context {
	var span trace.Span
	size := 0
	for r := range requests {
		size++
		switch {
		case r == nil || r.span == nil:
		case span == nil:
			ctx, span = tracer.Start(trace.ContextWithSpan(ctx, r.span), "transaction "+name)
		default:
			span.AddLink(trace.Link{SpanContext: r.span.SpanContext()})
			r.span.AddLink(trace.Link{SpanContext: span.SpanContext()})
		}
	}
	if span != nil {
		span.SetAttributes(attribute.Int("oncecart.batch.size", size))
	}
	return ctx
}

// EndTransaction ends the span that StartTransaction put in ctx, if it did.
func EndTransaction(ctx context.Context, result string, err error) {
	if Recording(ctx) {
		span := trace.SpanFromContext(ctx)
		span.SetAttributes(attribute.String("oncecart.result", result))
		end(span, err)
	}
}

// RecordSQL adds a finished round trip to the trace, which must be Recording. Its text must hold no values.
func RecordSQL(ctx context.Context, name, text string, began time.Time, err error) {
	_, span := tracer.Start(ctx, name, trace.WithSpanKind(trace.SpanKindClient), trace.WithTimestamp(began),
		trace.WithAttributes(attribute.String("db.system.name", "postgresql"), attribute.String("db.query.text", text)))
	end(span, err)
}

func end(span trace.Span, err error) {
	if err != nil {
		span.SetStatus(codes.Error, Scrub(err.Error()))
	}
	span.End()
}
