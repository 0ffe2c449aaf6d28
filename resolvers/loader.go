package resolvers

import "sync"

// loaders keep a response's statements from growing with its lists. Whatever returns a list of
// objects tells the saw method for their kind.
type loaders struct {
	accountLoaders
	catalogueLoaders
	checkoutLoaders
	orderLoaders
}

// sightings are the ids of one kind that a response has come across, and so may go on to ask about.
type sightings struct {
	mu  sync.Mutex
	ids []int64
}

func (s *sightings) add(id int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ids = append(s.ids, id)
}

func (s *sightings) since(count int) []int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ids[count:]
}

// loader fetches a value for every sighted id the first time that one is asked for. It needs no timer
// to collect a batch, so a query's number of statements is fixed and nothing waits.
type loader[V any] struct {
	mu      sync.Mutex
	fetched int
	values  map[int64]V
}

func (l *loader[V]) load(id int64, sighted *sightings, fetch func(ids []int64) (map[int64]V, error)) (V, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if value, ok := l.values[id]; ok {
		return value, nil
	}
	pending := sighted.since(l.fetched)
	ids, listed := []int64{id}, map[int64]bool{id: true}
	for _, other := range pending {
		if _, ok := l.values[other]; !ok && !listed[other] {
			ids, listed[other] = append(ids, other), true
		}
	}
	found, err := fetch(ids)
	if err != nil {
		return found[id], err
	}
	if l.values == nil {
		l.values = make(map[int64]V, len(ids))
	}
	for _, id := range ids {
		l.values[id] = found[id] // an absence is remembered too
	}
	l.fetched += len(pending)
	return found[id], nil
}

// loaderFamily has a loader for each set of a field's arguments.
type loaderFamily[K comparable, V any] struct{ loaders sync.Map }

func (f *loaderFamily[K, V]) of(arguments K) *loader[V] {
	found, _ := f.loaders.LoadOrStore(arguments, &loader[V]{})
	return found.(*loader[V])
}

func indexBy[T any](rows []*T, id func(*T) int64) map[int64]*T {
	index := make(map[int64]*T, len(rows))
	for _, row := range rows {
		index[id(row)] = row
	}
	return index
}
