package plan

import (
	"iter"
	"slices"
)

type set[T comparable] map[T]struct{}

func (s set[T]) has(value T) bool {
	_, found := s[value]
	return found
}

// link adds the value if linked is true, and removes it otherwise.
func (s set[T]) link(value T, linked bool) {
	if linked {
		s[value] = struct{}{}
	} else {
		delete(s, value)
	}
}

// index finds values by a key that several may share.
type index[K, V comparable] map[K]set[V]

// link adds the value under the key if linked is true, and removes it otherwise. The zero index is ready for use.
func (x *index[K, V]) link(key K, value V, linked bool) {
	switch values := (*x)[key]; {
	case !linked:
		delete(values, value)
		if len(values) == 0 {
			delete(*x, key)
		}
	case values != nil:
		values[value] = struct{}{}
	case *x != nil:
		(*x)[key] = set[V]{value: {}}
	default:
		*x = index[K, V]{key: {value: {}}}
	}
}

// shortIndex is an index for thousands of keys with one or two values each. A slice is much cheaper to build and to
// visit than a set.
type shortIndex[K, V comparable] map[K][]V

// link is like index.link. It leaves the old slice as it is, so a caller may unlink while it ranges over that.
func (x shortIndex[K, V]) link(key K, value V, linked bool) {
	values := slices.DeleteFunc(slices.Clone(x[key]), func(held V) bool { return held == value })
	if linked {
		values = append(values, value)
	}
	if len(values) == 0 {
		delete(x, key)
	} else {
		x[key] = values
	}
}

// setOrDelete stores the value, or deletes the key if the value is zero.
func setOrDelete[V comparable](values map[string]V, key string, value V) {
	var zero V
	if value == zero {
		delete(values, key)
	} else {
		values[key] = value
	}
}

// filter yields the values that match.
func filter[T comparable](values set[T], match func(T) bool) iter.Seq[T] {
	return func(yield func(T) bool) {
		for value := range values {
			if match(value) && !yield(value) {
				return
			}
		}
	}
}

func nonEmpty[T any](values iter.Seq[T]) bool {
	for range values {
		return true
	}
	return false
}

func anyOf[T comparable](values set[T], match func(T) bool) bool {
	return nonEmpty(filter(values, match))
}
