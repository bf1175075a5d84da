package index

import "slices"

// minKept keeps a small fleet's log from being cut all the time.
const minKept = 1000

// Log has the latest of the values that were added to it. It is ready for use when zero.
type Log[T any] struct {
	values  []T
	dropped int
}

// Add appends a value. It may drop all but the latest keep values.
func (l *Log[T]) Add(value T, keep int) {
	l.values = append(l.values, value)
	if keep = max(keep, minKept); len(l.values) > 2*keep {
		l.dropped += len(l.values) - keep
		l.values = slices.Delete(l.values, 0, len(l.values)-keep)
	}
}

// Count returns how many values were ever added.
func (l *Log[T]) Count() int { return l.dropped + len(l.values) }

// Since returns the values that were added after Count returned that count, or false if some have been dropped.
func (l *Log[T]) Since(count int) ([]T, bool) {
	if count < l.dropped {
		return nil, false
	}
	return l.values[count-l.dropped:], true
}
