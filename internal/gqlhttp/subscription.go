package gqlhttp

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"oncecart/internal/live"
	"oncecart/internal/telemetry"
)

const (
	// maxSubscriptionBytes is small because a subscription's request stays in memory.
	maxSubscriptionBytes = 16 << 10
	// heartbeat keeps proxies from closing a quiet stream, and finds clients that have vanished.
	heartbeat = 15 * time.Second
	// sendTimeout is how long a client may leave a message untaken before it is cut off.
	sendTimeout = 10 * time.Second
)

// A subscription is its operation, run afresh whenever its subject may have changed. So each answer is
// authorised and loaded just as a query's is.
type subscription struct {
	answers <-chan live.Reading
	end     func()
}

func (h *Handler) subscribe(ctx context.Context, c call, operation *graphql.OperationContext) outcome {
	fields := graphql.CollectFields(operation, operation.Operation.SelectionSet, []string{"Subscription"})
	switch {
	case !c.mayStream:
		return refused(statusInvalid, coded(codeBadRequest, "A subscription needs a websocket, or Accept: %s.", eventStream))
	case max(len(c.text), len(operation.RawQuery)) > maxSubscriptionBytes:
		return refused(statusInvalid, coded(codeLimitExceeded, "The subscription is over the limit of %d bytes.", maxSubscriptionBytes))
	case len(fields) != 1:
		return refused(statusInvalid, coded(codeBadRequest, "A subscription must select exactly one field."))
	}
	public, release, err := h.app.HoldSubscription(ctx, fields[0].Name)
	if err != nil {
		return refusedByApp(ctx, err)
	}
	if !h.subscriptions.enter(ctx, 1) {
		release()
		return shed
	}

	reader := c.client
	if public {
		reader.Token = ""
	}
	request, _ := json.Marshal([]any{reader.Token, operation.RawQuery, operation.OperationName, operation.Variables}) // it came from JSON
	key, asker := sha256.Sum256(request), telemetry.RequestOf(ctx).IDs()
	answers, leave := h.app.Hub.Follow(string(key[:]), func(ctx context.Context) live.Reading {
		return asReading(h.rerun(h.app.Enter(telemetry.Attribute(ctx, asker), reader), operation))
	})
	return outcome{subscription: &subscription{answers: answers, end: func() {
		leave()
		h.subscriptions.leave(1)
		release()
	}}}
}

func (h *Handler) rerun(ctx context.Context, operation *graphql.OperationContext) (result outcome) {
	defer rescue(ctx, &result)
	if result = h.execute(ctx, operation); ctx.Err() != nil {
		return refusedByApp(ctx, ctx.Err())
	}
	return result
}

func asReading(result outcome) live.Reading {
	if result.empty() {
		return live.Reading{}
	}
	passing := slices.ContainsFunc(result.errors, func(problem *gqlerror.Error) bool { return problem.Extensions["code"] == codeInternal })
	return live.Reading{Value: result.encode(), Passing: passing, Last: result.data == nil}
}
