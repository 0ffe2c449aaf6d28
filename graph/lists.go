package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
)

// marshalInTurn is what the generated code calls in place of graphql.MarshalSliceConcurrently.
func marshalInTurn(ctx context.Context, length int, marshal func(context.Context, int) graphql.Marshaler) graphql.Array {
	list := make(graphql.Array, length)
	for i := range list {
		list[i] = marshal(graphql.WithFieldContext(ctx, &graphql.FieldContext{Index: &i}), i)
	}
	return list
}
