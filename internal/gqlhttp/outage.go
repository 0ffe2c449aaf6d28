package gqlhttp

import (
	"context"
	"log/slog"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"oncecart/internal/db"
	"oncecart/models"
)

// presentOutage is nil unless the database was away. That must be retryable: a mutation may have committed before its
// payload was read, and a client that took the error as final would try again under a new key.
func presentOutage(ctx context.Context, err error) *gqlerror.Error {
	if db.Classify(err) != db.Unavailable {
		return nil
	}
	if ctx.Err() == nil {
		slog.WarnContext(ctx, "a request found the database away", "error", err)
	}
	code := models.ErrorCodeBusy
	if graphql.GetFieldContext(ctx) != nil && graphql.GetOperationContext(ctx).Operation.Operation == ast.Mutation {
		code = models.ErrorCodeOutcomeUnknown
	}
	return presentRefusal(models.Refuse(code, "The database did not answer. Send the same request again.").RetryAfter(time.Second))
}
