package resolvers

import (
	"context"
	"errors"

	"github.com/99designs/gqlgen/graphql"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// run does an ordinary write for the mutation being resolved.
func run[In models.Input](ctx context.Context, input In, write mutation.Write[In]) mutation.Result {
	return mutation.Run(ctx, requestOf(ctx).shop.Runner, begin(ctx), input, write)
}

// begin starts a mutation: it forgets what earlier ones in the operation loaded, and says who is asking.
// @access has already refused a bad token.
func begin(ctx context.Context) mutation.Origin {
	q := requestOf(ctx)
	q.loaders = loaders{}
	return mutation.Origin{Mutation: graphql.GetFieldContext(ctx).Field.Name, Caller: newcomer(ctx), TraceID: q.client.TraceID}
}

// subject is the object for a result's payload. Unless the write left it at hand it is read as it is
// now, and as the caller, so a replay checks ownership again.
func subject[T any](ctx context.Context, result mutation.Result, get func(context.Context, int64) (*T, error)) (*T, error) {
	if object, ok := result.Object.(*T); ok {
		return object, nil
	}
	if result.Err != nil || result.ID == 0 {
		return nil, result.Err
	}
	return get(ctx, result.ID)
}

// userErrors moves a refusal into the payload, for the fields that do not go through the runner.
func userErrors(err error) ([]models.UserError, error) {
	if refusal, ok := errors.AsType[models.Refusal](err); ok {
		return refusal, nil
	}
	return nil, err
}
