// Package resolvers carries GraphQL to the repo and back. It holds no SQL and no business rules.
// gqlgen keeps the signatures in the files that are named after the schema's.
package resolvers

import (
	"context"
	"net/http"

	"github.com/99designs/gqlgen/graphql"

	"oncecart/graph"
	"oncecart/internal/gqlhttp"
	"oncecart/models"
	"oncecart/repo"
)

// Resolver is the root of all resolvers.
type Resolver struct {
	shop  *repo.Shop
	nodes nodeReaders
}

// NewHandler serves the shop's GraphQL API.
func NewHandler(shop *repo.Shop) http.Handler {
	r := &Resolver{shop: shop, nodes: nodeReaders{}}
	r.addNodeReaders()
	schema := graph.NewExecutableSchema(graph.Config{Resolvers: r, Directives: graph.DirectiveRoot{Access: r.access}})
	return gqlhttp.NewHandler(schema, r.withRequest)
}

// access is the @access directive.
func (r *Resolver) access(ctx context.Context, _ any, next graphql.Resolver, roles []models.Role) (any, error) {
	caller, err := requestOf(ctx).bearer(ctx)
	if err == nil {
		err = caller.Require(roles...)
	}
	if err != nil {
		return nil, err
	}
	return next(ctx)
}
