package stripetest

import "slices"

func find[T any](objects []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(objects, matches); i >= 0 {
		return objects[i]
	}
	return nil
}

// copies lets objects leave the lock. Their maps and slices are shared, and so
// are never changed in place.
func copies[T any](objects []*T, matches func(*T) bool) []T {
	var found []T
	for _, object := range objects {
		if matches(object) {
			found = append(found, *object)
		}
	}
	return found
}

// require ends a test that asked the fake for something Stripe would never do.
func (s *Server) require(possible bool, format string, args ...any) {
	s.t.Helper()
	if !possible {
		s.t.Fatalf("stripetest: "+format, args...)
	}
}
