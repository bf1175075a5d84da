// Package index has the sets and indexes in which a fleet keeps its facts.
package index

import "slices"

// Set is ready for use when zero.
type Set[T comparable] map[T]struct{}

// Has reports whether the value is in the set.
func (s Set[T]) Has(value T) bool {
	_, found := s[value]
	return found
}

// Link adds the value if linked is true, and removes it otherwise.
func (s *Set[T]) Link(value T, linked bool) {
	switch {
	case !linked:
		delete(*s, value)
	case *s == nil:
		*s = Set[T]{value: {}}
	default:
		(*s)[value] = struct{}{}
	}
}

// Map finds values by a key that several may share. It is ready for use when zero.
type Map[K, V comparable] map[K]Set[V]

// Link adds the value under the key if linked is true, and removes it otherwise.
func (x *Map[K, V]) Link(key K, value V, linked bool) {
	values := (*x)[key]
	values.Link(value, linked)
	switch {
	case len(values) == 0:
		delete(*x, key)
	case *x == nil:
		*x = Map[K, V]{key: values}
	default:
		(*x)[key] = values
	}
}

// LinkSorted adds the value to a sorted slice if linked is true, and removes it otherwise.
func LinkSorted[T any](sorted []T, value T, compare func(a, b T) int, linked bool) []T {
	at, _ := slices.BinarySearchFunc(sorted, value, compare)
	if linked {
		return slices.Insert(sorted, at, value)
	}
	return slices.Delete(sorted, at, at+1)
}

// SetOrDelete stores the value, or deletes the key if the value is zero.
func SetOrDelete[V comparable](values map[string]V, key string, value V) {
	var zero V
	if value == zero {
		delete(values, key)
	} else {
		values[key] = value
	}
}

// Remember returns the answer for a key, which it only works out once.
func Remember[K comparable, V any](answers map[K]V, key K, workOut func() V) V {
	answer, known := answers[key]
	if !known {
		answer = workOut()
		answers[key] = answer
	}
	return answer
}

// CompareBools orders false before true.
func CompareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
