package gqlhttp

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/99designs/gqlgen/graphql/handler/extension"
	"github.com/99designs/gqlgen/graphql/handler/lru"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/lexer"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"
	"github.com/vektah/gqlparser/v2/validator/rules"
)

const (
	maxTokens = 15_000
	// maxSelections bounds validation, whose time grows with the square of a document's fields.
	maxSelections = 1000

	cachedQueries       = 1000
	maxCachedQueryBytes = 16 << 10
)

// documents parses and validates queries, and keeps the recent ones, bar those so long that they would make it large.
type documents struct {
	schema    *ast.Schema
	valid     *lru.LRU[*ast.QueryDocument]
	persisted extension.AutomaticPersistedQuery
}

func newDocuments(schema *ast.Schema) documents {
	return documents{
		schema: schema, valid: lru.New[*ast.QueryDocument](cachedQueries),
		persisted: extension.AutomaticPersistedQuery{Cache: persistedQueries{lru.New[string](cachedQueries)}},
	}
}

type persistedQueries struct{ *lru.LRU[string] }

func (p persistedQueries) Add(ctx context.Context, hash, query string) {
	if len(query) <= maxCachedQueryBytes {
		p.LRU.Add(ctx, hash, query)
	}
}

// prepare gives a request's operation, if it is valid and within the limits.
func (d documents) prepare(ctx context.Context, params *graphql.RawParams) (*graphql.OperationContext, gqlerror.List) {
	operation := &graphql.OperationContext{
		OperationName: params.OperationName, Variables: params.Variables, RecoverFunc: recoverPanic,
		ResolverMiddleware:     func(ctx context.Context, next graphql.Resolver) (any, error) { return next(ctx) },
		RootResolverMiddleware: func(ctx context.Context, next graphql.RootResolver) graphql.Marshaler { return next(ctx) },
	}
	if params.Extensions != nil {
		if problem := d.persisted.MutateOperationParameters(graphql.WithOperationContext(ctx, operation), params); problem != nil {
			return nil, gqlerror.List{problem}
		}
	}
	document, problems := d.document(ctx, params.Query)
	if problems != nil {
		return nil, problems
	}
	operation.RawQuery, operation.Doc, operation.Operation = params.Query, document, document.Operations.ForName(params.OperationName)
	if operation.Operation == nil {
		return nil, gqlerror.List{coded(errcode.ValidationFailed, `The query must have one operation, or "operationName" must name one.`)}
	}
	if operation.Variables == nil {
		operation.Variables = map[string]any{}
	}
	problem := checkVariables(d.schema, operation.Operation, operation.Variables)
	if problem == nil {
		problem = checkCost(operation)
	}
	if problem != nil {
		return nil, gqlerror.List{problem}
	}
	return operation, nil
}

func (d documents) document(ctx context.Context, query string) (*ast.QueryDocument, gqlerror.List) {
	if document, known := d.valid.Get(ctx, query); known {
		return document, nil
	}
	document, problem := parse(&ast.Source{Input: query})
	if problem != nil {
		return nil, gqlerror.List{problem}
	}
	if problems := validator.ValidateWithRules(d.schema, document, rules.NewDefaultRules()); len(problems) > 0 {
		for _, problem := range problems {
			errcode.Set(problem, errcode.ValidationFailed)
		}
		return nil, problems
	}
	if len(query) <= maxCachedQueryBytes {
		d.valid.Add(ctx, query, document)
	}
	return document, nil
}

// parse refuses a document that is too large to validate.
func parse(source *ast.Source) (*ast.QueryDocument, *gqlerror.Error) {
	if tooManyTokens(source) {
		return nil, coded(codeLimitExceeded, "The query is over the limit of %d tokens. Pass long input as variables.", maxTokens)
	}
	document, err := parser.ParseQuery(source)
	if err != nil {
		problem := gqlerror.WrapIfUnwrapped(err)
		errcode.Set(problem, errcode.ParseFailed)
		return nil, problem
	}
	selections := 0
	for _, operation := range document.Operations {
		selections += countSelections(operation.SelectionSet)
	}
	for _, fragment := range document.Fragments {
		selections += countSelections(fragment.SelectionSet)
	}
	if selections > maxSelections {
		return nil, coded(codeLimitExceeded, "The query is over the limit of %d fields, aliases and fragments.", maxSelections)
	}
	return document, nil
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
