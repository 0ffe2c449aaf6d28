package graph

import (
	"context"
	"io"
	"slices"

	"github.com/99designs/gqlgen/graphql"
)

// The generated code calls these in place of gqlgen's own. graph/generate/streamline.go says why.

func marshalInTurn(ctx context.Context, length int, marshal func(context.Context, int) graphql.Marshaler) graphql.Array {
	list := make(graphql.Array, length)
	for i := range list {
		list[i] = marshal(graphql.WithFieldContext(ctx, &graphql.FieldContext{Index: &i}), i)
	}
	return list
}

// object is a graphql.FieldSet whose fields are all resolved in turn.
type object struct {
	fields   []graphql.CollectedField
	Values   []graphql.Marshaler
	Invalids uint32
}

func newObject(fields []graphql.CollectedField) *object {
	return &object{fields: fields, Values: make([]graphql.Marshaler, len(fields))}
}

// MarshalGQL has nothing to escape, since an alias is a GraphQL name.
func (o *object) MarshalGQL(w io.Writer) {
	write := func(text string) { _, _ = io.WriteString(w, text) } // to a buffer
	write("{")
	for i, field := range o.fields {
		// Fragments on two interfaces can each collect the same field.
		if slices.ContainsFunc(o.fields[:i], func(earlier graphql.CollectedField) bool { return earlier.Alias == field.Alias }) {
			continue
		}
		if i > 0 {
			write(",")
		}
		write(`"`)
		write(field.Alias)
		write(`":`)
		o.Values[i].MarshalGQL(w)
	}
	write("}")
}

// inputPath is the context for a part of an input. It works out its path only if an error asks.
type inputPath struct {
	context.Context
	field string
	index int
}

func (p *inputPath) Value(key any) any {
	step := graphql.NewPathWithIndex(p.index)
	if p.field != "" {
		step = graphql.NewPathWithField(p.field)
	}
	return graphql.WithPathContext(p.Context, step).Value(key)
}

func infallible[T any](value T, _ error) T { return value }
