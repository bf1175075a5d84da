package plan

type set[T comparable] map[T]struct{}

func (s set[T]) has(value T) bool {
	_, found := s[value]
	return found
}

// index finds values by a key that several may share.
type index[K, V comparable] map[K]set[V]

// link files the value under the key, or takes it out, so that one function serves for both.
func (x index[K, V]) link(key K, value V, linked bool) {
	if !linked {
		if delete(x[key], value); len(x[key]) == 0 {
			delete(x, key)
		}
		return
	}
	if x[key] == nil {
		x[key] = set[V]{}
	}
	x[key][value] = struct{}{}
}
