// Package resolvers carries GraphQL to the repo and back. It holds no SQL and no business rules.
// gqlgen keeps the signatures in the files that are named after the schema's.
package resolvers

import (
	"context"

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

// NewHandler serves the shop's GraphQL API. Call it before any write runs.
func NewHandler(shop *repo.Shop, settings gqlhttp.Settings) *gqlhttp.Handler {
	r := &Resolver{shop: shop, nodes: nodeReaders{}}
	r.addNodeReaders()
	schema := graph.NewExecutableSchema(graph.Config{Resolvers: r, Directives: graph.DirectiveRoot{Access: r.access}})
	return gqlhttp.NewHandler(gqlhttp.App{
		Schema: schema, Hub: shop.WatchChanges(settings.SubscriptionPoll), Connections: shop.Connections(),
		Enter: r.withRequest, CountRequest: r.countRequest, CountMutations: r.countMutations,
		HoldSocket: r.holdSocket, HoldSubscription: r.holdSubscription,
	}, settings)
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
