package telemetry

import (
	"context"
	"io"
	"log/slog"
)

// NewLogger writes JSON or text lines that bear their request's ids, and whose texts have been through Scrub.
func NewLogger(to io.Writer, json bool, level slog.Level) *slog.Logger {
	options := &slog.HandlerOptions{Level: level, ReplaceAttr: scrubAttr}
	if json {
		return slog.New(withIDs{slog.NewJSONHandler(to, options)})
	}
	return slog.New(withIDs{slog.NewTextHandler(to, options)})
}

func scrubAttr(_ []string, attr slog.Attr) slog.Attr {
	switch value := attr.Value.Any().(type) {
	case string:
		return slog.String(attr.Key, Scrub(value))
	case error:
		return slog.String(attr.Key, Scrub(value.Error()))
	default:
		return attr
	}
}

type withIDs struct{ slog.Handler }

func (h withIDs) Handle(ctx context.Context, record slog.Record) error {
	if r := RequestOf(ctx); r != nil {
		record = record.Clone()
		record.AddAttrs(slog.String("request_id", r.id()), slog.String("trace_id", r.TraceID))
	}
	return h.Handler.Handle(ctx, record)
}

func (h withIDs) WithAttrs(attrs []slog.Attr) slog.Handler {
	return withIDs{h.Handler.WithAttrs(attrs)}
}
func (h withIDs) WithGroup(name string) slog.Handler { return withIDs{h.Handler.WithGroup(name)} }
