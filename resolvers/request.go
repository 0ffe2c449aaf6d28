package resolvers

import (
	"context"
	"sync"

	"oncecart/internal/gqlhttp"
	"oncecart/models"
	"oncecart/repo"
)

// request is what one operation's resolvers share.
type request struct {
	shop   *repo.Shop
	client gqlhttp.Client
	loaders

	identified, checked     sync.Once
	caller                  models.Caller
	identityErr, sessionErr error
}

type requestKey struct{}

func (r *Resolver) withRequest(ctx context.Context, client gqlhttp.Client) context.Context {
	return context.WithValue(ctx, requestKey{}, &request{shop: r.shop, client: client})
}

func requestOf(ctx context.Context) *request { return ctx.Value(requestKey{}).(*request) }

// bearer is whose token was sent. That is enough for a write, since the runner checks the session in its
// transaction, and for the catalogue, which is the same for every shopper.
func (q *request) bearer(ctx context.Context) (models.Caller, error) {
	q.identified.Do(func() {
		q.caller, q.identityErr = q.shop.Identify(ctx, q.client.Token)
		q.caller.Address = q.client.Address
	})
	return q.caller, q.identityErr
}

// reader is the bearer, with its session checked: the caller for any read of what a shopper owns.
func reader(ctx context.Context) (models.Caller, error) {
	q := requestOf(ctx)
	caller, err := q.bearer(ctx)
	if err != nil {
		return caller, err
	}
	q.checked.Do(func() { q.sessionErr = q.shop.CheckSession(ctx, caller) })
	return caller, q.sessionErr
}

// newcomer is the bearer, or anonymous if its token is dead: that must not stop anyone from signing in.
func newcomer(ctx context.Context) models.Caller {
	caller, _ := requestOf(ctx).bearer(ctx)
	return caller
}

// read calls a repo read of one object as the reader.
func read[K, T any](ctx context.Context, get func(context.Context, models.Caller, K) (*T, error), key K) (*T, error) {
	caller, err := reader(ctx)
	if err != nil {
		return nil, err
	}
	return get(ctx, caller, key)
}
