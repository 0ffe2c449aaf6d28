package resolvers

import (
	"context"

	"oncecart/models"
)

// A nodeReader reads through the same functions as every other field, so it shows nothing that they would not.
type nodeReader func(ctx context.Context, id models.ID) (models.Node, error)

// nodeReaders has an entry for each kind of Node, from the file of its area.
type nodeReaders map[models.Kind]nodeReader

func (r *Resolver) addNodeReaders() {
	r.addAccountNodes()
	r.addCatalogueNodes()
	r.addCheckoutNodes()
	r.addOrderNodes()
	r.addEventNodes()
}

func (r *Resolver) node(ctx context.Context, id models.ID) (models.Node, error) {
	kind, _ := id.Split()
	if read, known := r.nodes[kind]; known {
		return read(ctx, id)
	}
	return nil, nil
}

type nodePointer[T any] interface {
	*T
	models.Node
}

// byRow is the reader for a kind whose ids name rows.
func byRow[T any, P nodePointer[T]](load func(context.Context, int64) (P, error)) nodeReader {
	return func(ctx context.Context, id models.ID) (models.Node, error) {
		kind, _ := id.Split()
		return asNode(load(ctx, kind.Row(id)))
	}
}

// asReader makes a repo read into a load for whoever sent the request.
func asReader[T any](get func(context.Context, models.Caller, int64) (*T, error)) func(context.Context, int64) (*T, error) {
	return func(ctx context.Context, id int64) (*T, error) { return read(ctx, get, id) }
}

func asNode[T any, P nodePointer[T]](object P, err error) (models.Node, error) {
	if object == nil {
		return nil, err
	}
	return object, err
}
