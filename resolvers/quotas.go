package resolvers

import (
	"context"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"oncecart/graph"
	"oncecart/internal/gqlhttp"
	"oncecart/internal/ratelimit"
	"oncecart/models"
)

// An allowance is a quota for each shopper, and a far larger one for each address, which an office or a mobile
// carrier's customers share. Staff count only by address.
type allowance struct{ shopper, address ratelimit.Quota }

var (
	requestAllowance = allowance{
		shopper: ratelimit.Quota{Of: "requests", Burst: 1000, Every: time.Second / 100},
		address: ratelimit.Quota{Of: "requests from this address", Burst: 20_000, Every: time.Second / 2000},
	}
	// A shopper's burst holds the most mutations that one request can, or that request could never succeed.
	mutationAllowance = allowance{
		shopper: ratelimit.Quota{Of: "mutations", Burst: 200, Every: time.Second / 10},
		address: ratelimit.Quota{Of: "mutations from this address", Burst: 5000, Every: time.Second / 500},
	}

	shopperSubscriptions = ratelimit.Seats{Of: "subscriptions", Most: 100}
	addressSubscriptions = ratelimit.Seats{Of: "subscriptions from this address", Most: 1000}
	addressSockets       = ratelimit.Seats{Of: "websockets from this address", Most: 1000}
)

// spend asks the shopper's quota first, so that one who is refused uses up nothing of their neighbours'.
func (r *Resolver) spend(ctx context.Context, allowed allowance, uses int) error {
	caller := newcomer(ctx)
	if caller.CustomerID != 0 {
		if err := r.shop.Limiter.Local(allowed.shopper, strconv.FormatInt(caller.CustomerID, 10), uses); err != nil {
			return err
		}
	}
	return r.shop.Limiter.Local(allowed.address, caller.Address, uses)
}

func (r *Resolver) countRequest(ctx context.Context) error { return r.spend(ctx, requestAllowance, 1) }

// countMutations lets all of an operation's mutations run, or none.
func (r *Resolver) countMutations(ctx context.Context, operation *graphql.OperationContext) {
	mutations := graphql.CollectFields(operation, operation.Operation.SelectionSet, []string{"Mutation"})
	err := r.spend(ctx, mutationAllowance, len(mutations))
	if err == nil {
		operation.ResolverMiddleware = measureMutation
		return
	}
	operation.ResolverMiddleware = func(ctx context.Context, next graphql.Resolver) (any, error) {
		if field := graphql.GetFieldContext(ctx); field.Object == "Mutation" {
			return measureMutation(ctx, func(context.Context) (any, error) { return refusedPayload(field, err) })
		}
		return next(ctx)
	}
}

// refusedPayload is a mutation's payload with nothing in it but the refusal and the input's key. For a mutation
// whose payload has no userErrors, the refusal stays an error.
func refusedPayload(mutation *graphql.FieldContext, refusal error) (any, error) {
	result := mutationResults[strings.ToLower(mutation.Field.Name)]
	if result == nil {
		return nil, refusal
	}
	problems, _ := userErrors(refusal)
	payload := reflect.New(result)
	payload.Elem().FieldByName("UserErrors").Set(reflect.ValueOf(problems))
	if input := reflect.ValueOf(mutation.Args["input"]); input.Kind() == reflect.Struct {
		if sent, echoed := input.FieldByName("ClientMutationID"), payload.Elem().FieldByName("ClientMutationID"); sent.IsValid() && echoed.IsValid() {
			echoed.Set(sent)
		}
	}
	return payload.Interface(), nil
}

// mutationResults are the payloads that have userErrors, by the lower-case name of their mutation.
var mutationResults = func() map[string]reflect.Type {
	results := map[string]reflect.Type{}
	for method := range reflect.TypeFor[graph.MutationResolver]().Methods() {
		if result := method.Type.Out(0); result.Kind() == reflect.Pointer && result.Elem().Kind() == reflect.Struct {
			if field, ok := result.Elem().FieldByName("UserErrors"); ok && reflect.TypeFor[[]models.UserError]().AssignableTo(field.Type) {
				results[strings.ToLower(method.Name)] = result.Elem()
			}
		}
	}
	return results
}()

func (r *Resolver) holdSocket(client gqlhttp.Client) (release func(), err error) {
	return r.shop.Limiter.Hold(addressSockets, client.Address)
}

func (r *Resolver) holdSubscription(ctx context.Context, field string) (public bool, release func(), err error) {
	caller, tokenErr := requestOf(ctx).bearer(ctx)
	// The catalogue is the same for every shopper. A bad token is left for the resolver to refuse.
	public = field == "stockChanged" && tokenErr == nil && !caller.IsStaff()
	releaseAddress, err := r.shop.Limiter.Hold(addressSubscriptions, caller.Address)
	if err != nil || caller.CustomerID == 0 {
		return public, releaseAddress, err
	}
	releaseShopper, err := r.shop.Limiter.Hold(shopperSubscriptions, strconv.FormatInt(caller.CustomerID, 10))
	if err != nil {
		releaseAddress()
		return false, nil, err
	}
	return public, func() { releaseShopper(); releaseAddress() }, nil
}
