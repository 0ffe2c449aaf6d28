package gqlhttp

import (
	"context"
	"net/http"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

// A call is one request, by any transport, before anything in it has been parsed.
type call struct {
	client Client
	text   []byte
	decode func([]byte) (*graphql.RawParams, *gqlerror.Error)
	// What the transport can carry.
	mayWrite, mayStream bool
}

// An outcome is an answer, or a subscription that has begun.
type outcome struct {
	// status is for HTTP. It is statusInvalid where that depends on the media type.
	status       int
	data         []byte // nil if the operation never started
	errors       gqlerror.List
	encoded      []byte // set ahead of time for an answer that must cost little
	subscription *subscription
}

const statusInvalid = 0

func refused(status int, problems ...*gqlerror.Error) outcome {
	for _, problem := range problems {
		if problem.Extensions == nil { // gqlgen gives some none
			problem.Extensions = map[string]any{"code": codeBadRequest}
		}
	}
	return outcome{status: status, errors: problems}
}

// answer holds a place in a lane only until the answer is ready, so a client that is slow to take it holds none.
func (h *Handler) answer(ctx context.Context, c call) (result outcome) {
	pass := newPass(c.text)
	if !pass.moveTo(ctx, h.likelyLane(c.text)) {
		return shed
	}
	defer pass.leave()
	ctx = h.app.Enter(ctx, c.client)
	defer rescue(ctx, &result)

	if err := h.app.CountRequest(ctx); err != nil {
		return refusedByApp(ctx, err)
	}
	params, problem := c.decode(c.text)
	if problem != nil {
		return refused(http.StatusBadRequest, problem)
	}
	operation, problems := h.documents.prepare(ctx, params)
	if problems != nil {
		return refused(statusInvalid, problems...)
	}

	nameRequest(ctx, operation.Operation)
	switch operation.Operation.Operation {
	case ast.Subscription:
		return h.subscribe(ctx, c, operation)
	case ast.Mutation:
		if !c.mayWrite {
			return refused(http.StatusMethodNotAllowed, coded(codeBadRequest, "Send a mutation by POST."))
		}
		if !pass.moveTo(ctx, &h.writes) {
			return shed
		}
		h.app.CountMutations(ctx, operation)
	case ast.Query:
		if !pass.moveTo(ctx, &h.reads) {
			return shed
		}
	}
	if result = h.execute(ctx, operation); result.empty() { // the client has gone
		return shed
	}
	return result
}

// execute takes an operation's first response.
func (h *Handler) execute(ctx context.Context, operation *graphql.OperationContext) outcome {
	ctx = graphql.WithResponseContext(graphql.WithOperationContext(ctx, operation), presentError, recoverPanic)
	var data []byte
	// A subscription's resolver runs in Exec, and has nothing to give if it failed.
	if next := h.app.Schema.Exec(ctx); ctx.Err() == nil && graphql.GetErrors(ctx) == nil {
		if response := next(ctx); response != nil {
			data = response.Data
		}
	}
	return outcome{status: http.StatusOK, data: data, errors: graphql.GetErrors(ctx)}
}

func (o outcome) empty() bool { return o.data == nil && len(o.errors) == 0 }

// rescue answers for a panic outside the resolvers, which gqlgen guards itself.
func rescue(ctx context.Context, result *outcome) {
	if cause := recover(); cause != nil {
		*result = refusedByApp(ctx, recoverPanic(ctx, cause))
	}
}
