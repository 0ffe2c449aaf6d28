package gqlhttp

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/99designs/gqlgen/graphql/handler/lru"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/lexer"
	"github.com/vektah/gqlparser/v2/parser"
)

const (
	maxTokens = 15_000
	// maxSelections bounds validation, whose time grows with the square of a document's fields.
	maxSelections = 1000

	cachedQueries       = 1000
	maxCachedQueryBytes = 16 << 10
)

// queryCache keeps something for each recent query, bar the long ones that would make it large.
type queryCache[V any] struct {
	*lru.LRU[V]
	query func(key string, value V) string
}

func newQueryCache[V any](query func(key string, value V) string) queryCache[V] {
	return queryCache[V]{lru.New[V](cachedQueries), query}
}

func (c queryCache[V]) Add(ctx context.Context, key string, value V) {
	if len(c.query(key, value)) <= maxCachedQueryBytes {
		c.LRU.Add(ctx, key, value)
	}
}

// limits refuses a document that is too large before it is validated, and an operation that is too
// costly before it runs.
type limits struct {
	queries queryCache[*ast.QueryDocument]
}

func (limits) ExtensionName() string                   { return "Limits" }
func (limits) Validate(graphql.ExecutableSchema) error { return nil }

func (l limits) MutateOperationParameters(ctx context.Context, params *graphql.RawParams) *gqlerror.Error {
	if _, known := l.queries.Get(ctx, params.Query); known {
		return nil
	}
	source := &ast.Source{Input: params.Query}
	if tooManyTokens(source) {
		return coded(codeLimitExceeded, "The query is over the limit of %d tokens. Pass long input as variables.", maxTokens)
	}
	document, err := parser.ParseQuery(source)
	if err != nil {
		problem := gqlerror.WrapIfUnwrapped(err)
		errcode.Set(problem, errcode.ParseFailed)
		return problem
	}
	selections := 0
	for _, operation := range document.Operations {
		selections += countSelections(operation.SelectionSet)
	}
	for _, fragment := range document.Fragments {
		selections += countSelections(fragment.SelectionSet)
	}
	if selections > maxSelections {
		return coded(codeLimitExceeded, "The query is over the limit of %d fields, aliases and fragments.", maxSelections)
	}
	return nil
}

func (limits) MutateOperationContext(_ context.Context, operation *graphql.OperationContext) *gqlerror.Error {
	meter := costMeter{variables: operation.Variables, budget: maxCost}
	if operation.Operation.Operation == ast.Subscription {
		meter.budget = maxSubscriptionCost
	}
	meter.measure(operation.Operation.SelectionSet, 1, 1)
	// A mutation refuses these by field, in its payload.
	if meter.refusal == nil && operation.Operation.Operation != ast.Mutation && hasNUL(meter.arguments) {
		return coded("INVALID_INPUT", "An argument must not contain a NUL character.")
	}
	return meter.refusal
}

func tooManyTokens(source *ast.Source) bool {
	tokens := lexer.New(source)
	for range maxTokens + 1 {
		if token, err := tokens.ReadToken(); err != nil || token.Kind == lexer.EOF {
			return false
		}
	}
	return true
}

func countSelections(set ast.SelectionSet) int {
	count := len(set)
	for _, selection := range set {
		switch selection := selection.(type) {
		case *ast.Field:
			count += countSelections(selection.SelectionSet)
		case *ast.InlineFragment:
			count += countSelections(selection.SelectionSet)
		}
	}
	return count
}

func hasNUL(value any) bool {
	switch value := value.(type) {
	case string:
		return strings.ContainsRune(value, 0)
	case []any:
		return slices.ContainsFunc(value, hasNUL)
	case map[string]any:
		return hasNUL(slices.Collect(maps.Values(value)))
	default:
		return false
	}
}
