package gqlhttp

import (
	"context"

	"github.com/vektah/gqlparser/v2/ast"

	"oncecart/internal/metrics"
	"oncecart/internal/telemetry"
)

// run answers a call under its ids and its span, and counts it. A subscription counts once, as it begins.
func (h *Handler) run(ctx context.Context, c call) outcome {
	request := telemetry.Begin(ctx, c.client.TraceID, c.client.sent)
	c.client.TraceID = request.TraceID
	result, code := h.answer(request, c), "OK"
	if len(result.errors) > 0 {
		code, _ = result.errors[0].Extensions["code"].(string)
	}
	metrics.Requests.WithLabelValues(request.Kind, code).Observe(request.End(code, code == codeInternal).Seconds())
	return result
}

// nameRequest takes a valid operation, so that the names are the schema's.
func nameRequest(ctx context.Context, operation *ast.OperationDefinition) {
	request := telemetry.RequestOf(ctx)
	request.Kind = string(operation.Operation)
	if field, ok := operation.SelectionSet[0].(*ast.Field); ok {
		request.Field = field.Name
	}
}
